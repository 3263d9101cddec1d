import type { Backend } from "../../client/backend.ts";
import { Client, type ClientDefaults } from "../../client/client.ts";
import type { Calls } from "./calls.ts";

/** `ctx.client`. Whole methods are tracked, and not their requests, because a 404 is no failure to `get` or `delete`. */
export class TrackedClient extends Client {
  readonly #calls: Calls;
  readonly #backend: Backend;
  readonly #defaults: ClientDefaults;

  static {
    for (const [name, { value: method }] of Object.entries(Object.getOwnPropertyDescriptors(Client.prototype))) {
      if (Object.hasOwn(TrackedClient.prototype, name)) continue;
      Reflect.set(TrackedClient.prototype, name, function (this: TrackedClient, ...args: unknown[]): Promise<unknown> {
        return this.#calls.trackOutside(() => Reflect.apply(method as () => Promise<unknown>, this, args));
      });
    }
  }

  constructor(calls: Calls, backend: Backend, defaults: ClientDefaults) {
    super(backend, defaults);
    this.#calls = calls;
    this.#backend = backend;
    this.#defaults = defaults;
  }

  override with(defaults: ClientDefaults): Client {
    return new TrackedClient(this.#calls, this.#backend, { ...this.#defaults, ...defaults });
  }
}

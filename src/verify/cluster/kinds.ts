// The kinds of one run: those that the cluster serves, and those that the operator is known to write.
import { UsageError } from "../../base/errors.ts";
import { backendOf, type Client } from "../../client/client.ts";
import { servedKinds } from "../../client/discovery.ts";
import { PersistentVolumeClaim } from "../../kinds/core.ts";
import { type Kind, resourceName } from "../../object/kind.ts";

export class Kinds {
  readonly #client: Client;
  readonly #written = new Map<string, Kind>();
  /** Those that are written, and those of the supporting objects. */
  readonly #observed = new Map<string, Kind>();
  readonly #served = new Map<string, Promise<Kind[]>>();
  readonly #listeners = new Set<(kind: Kind) => void>();

  constructor(client: Client) {
    this.#client = client;
  }

  get written(): Kind[] {
    return [...this.#written.values()];
  }

  addWritten({ apiVersion, kind, group, version, plural, scope }: Kind): void {
    // Without "~metadataOnly", so that whole objects are read.
    const whole = { apiVersion, kind, group, version, plural, scope };
    if (!this.#written.has(resourceName(whole))) this.#written.set(resourceName(whole), whole);
    this.observe(whole);
    if (kind === "StatefulSet") this.observe(PersistentVolumeClaim);
  }

  observe(kind: Kind): void {
    if (this.#observed.has(resourceName(kind))) return;
    this.#observed.set(resourceName(kind), kind);
    for (const listener of this.#listeners) listener(kind);
  }

  /** Tells of every kind that is observed, now or later. Returns how to stop that. */
  follow(listener: (kind: Kind) => void): () => void {
    for (const kind of this.#observed.values()) listener(kind);
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  async of({ apiVersion, kind }: Pick<Kind, "apiVersion" | "kind">): Promise<Kind> {
    const found =
      [...this.#observed.values()].find((each) => each.apiVersion === apiVersion && each.kind === kind) ??
      (await this.find(apiVersion, (each) => each.kind === kind));
    if (found) return found;
    throw new UsageError(
      `The samples hold a ${kind} of ${apiVersion}, which the cluster does not serve. Give its CRD with --crds.`,
    );
  }

  /** A kind that the cluster serves. */
  async find(apiVersion: string, is: (kind: Kind) => boolean): Promise<Kind | undefined> {
    const known = (await this.#served.get(apiVersion))?.find(is);
    if (known) return known;
    const served = servedKinds(backendOf(this.#client), apiVersion);
    this.#served.set(apiVersion, served);
    return (await served).find(is);
  }
}

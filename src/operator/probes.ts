import { once } from "node:events";
import { createServer, type IncomingMessage, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { Server as TlsServer } from "node:tls";
import type { Registry } from "prom-client";
import { messageOf, UsageError } from "../base/errors.ts";
import type { Logger } from "../base/logger.ts";
import { unlessAborted } from "../base/signals.ts";
import type { Address } from "./flags.ts";
import type { Check } from "./setup.ts";

/** Under the time-out of the generated probes, so that the reply names a check that hangs. */
const CHECK_TIMEOUT_MS = 3000;

export interface Reply {
  readonly code: number;
  readonly headers?: Readonly<Record<string, string>>;
  readonly body: string;
}

export type Route = (request: IncomingMessage) => Promise<Reply>;

export interface Listener {
  readonly url: string;
  close(): void;
}

export async function serve(
  flag: string,
  { host, port }: Address,
  routes: Readonly<Record<string, Route>>,
  server: Server = createServer(),
): Promise<Listener> {
  server.on("request", async (request, response) => {
    const path = request.url?.split("?")[0] ?? "";
    const route = Object.hasOwn(routes, path) ? routes[path] : undefined;
    const notFound: Reply = { code: 404, body: `Try ${Object.keys(routes).join(" or ")}\n` };
    const reply = await (route?.(request).catch((error): Reply => ({ code: 500, body: `${messageOf(error)}\n` })) ??
      notFound);
    response.writeHead(reply.code, { "content-type": "text/plain; charset=utf-8", ...reply.headers }).end(reply.body);
  });
  await once(server.listen(port, host), "listening").catch((error) => {
    throw new UsageError(`Cannot listen for ${flag}: ${messageOf(error)}. Give it another address, or 0 for none.`);
  });
  const scheme = server instanceof TlsServer ? "https" : "http";
  return {
    url: `${scheme}://${host?.includes(":") ? `[${host}]` : (host ?? "localhost")}:${(server.address() as AddressInfo).port}`,
    close(): void {
      server.close();
      server.closeAllConnections();
    },
  };
}

export function metricsRoute(registry: Registry): Route {
  return async () => ({ code: 200, headers: { "content-type": registry.contentType }, body: await registry.metrics() });
}

/** Anyone may ask, and a reason may name a tenant's resource. So the reply names the check, and the log has the reason. */
export function checksRoute(checks: ReadonlyMap<string, Check>, log: Logger): Route {
  const logged = new Map<string, string | undefined>();
  const lineOf = async ([name, check]: [string, Check]): Promise<string> => {
    const reason = await unlessAborted(Promise.resolve().then(check), AbortSignal.timeout(CHECK_TIMEOUT_MS)).then(
      (result) => (result === false ? "It returned false." : undefined),
      messageOf,
    );
    if (reason !== undefined && reason !== logged.get(name)) log.info(`The check "${name}" fails: ${reason}`);
    logged.set(name, reason);
    return reason === undefined ? "" : `[-]${name} failed\n`;
  };
  return async () => {
    const failures = (await Promise.all([...checks].map(lineOf))).join("");
    return failures ? { code: 500, body: failures } : { code: 200, body: "ok" };
  };
}

// What a running server really does about TLS, which follows what was written only when its pod has read that.
import type { Pod } from "trimtab/kinds";
import type { Engine } from "../database.ts";
import { ADMIN_USER } from "../names.ts";
import { mysql } from "../sql/mysql.ts";
import { postgres } from "../sql/postgres.ts";
import { Session } from "../sql/session.ts";
import { servesTls } from "./names.ts";
import { type Caller, routeTo } from "./route.ts";

const TIMEOUT_MS = 3000;

/** PostgreSQL's script changes this setting and the rules for logins in one reload. */
const PLAINTEXT: Readonly<Record<Engine, string>> = {
  postgres: "SELECT current_setting('trimtab.plaintext') AS plaintext",
  mysql: "SELECT IF(@@require_secure_transport, 'refused', 'allowed') AS plaintext",
};

export type Served = { readonly pod: string } & (
  | { readonly is: "withoutTls" | "untrusted" | "silent" }
  | { readonly is: "verified"; readonly fingerprint?: string; readonly allowsPlaintext: boolean }
);

export async function servedBy(caller: Caller, target: Pod, password: string): Promise<Served> {
  const { engine } = caller.database.spec;
  const pod = target.metadata.name;
  if (!servesTls(target)) return { pod, is: "withoutTls" };
  const route = await routeTo(caller, target, { timeout: TIMEOUT_MS }).catch(() => undefined);
  const driver = route && { postgres, mysql }[engine].driver({ route, user: ADMIN_USER, password });
  try {
    if (!driver) return { pod, is: "silent" };
    const signal = AbortSignal.any([caller.ctx.signal, AbortSignal.timeout(TIMEOUT_MS)]);
    await using session = await Session.open(driver, signal);
    const [row] = await session.query(PLAINTEXT[engine]);
    const fingerprint = driver.socket().getPeerCertificate?.().fingerprint256;
    return { pod, is: "verified", fingerprint, allowsPlaintext: row?.plaintext !== "refused" };
  } catch {
    caller.ctx.signal.throwIfAborted();
    return { pod, is: driver?.socket().authorizationError ? "untrusted" : "silent" };
  }
}

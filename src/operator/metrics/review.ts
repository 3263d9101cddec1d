import type { Logger } from "../../base/logger.ts";
import type { Backend } from "../../client/backend.ts";
import { TokenReview } from "../../kinds/authentication.ts";
import { SubjectAccessReview } from "../../kinds/authorization.ts";
import type { Kind, ObjectOf } from "../../object/kind.ts";
import type { Review } from "./access.ts";

/** For both reviews. It is under Prometheus' usual limit for a scrape, so that it sees the 500. */
const TIMEOUT_MS = 8000;

/** Asks the API server whose token it is, and whether they may get `/metrics`. */
export function reviewBy(backend: Backend, readerRole: string, log: Logger): Review {
  return async (token) => {
    const signal = AbortSignal.timeout(TIMEOUT_MS);
    // Urgent, so that a struggling API server is asked only once, and --kube-api-qps starves no scrape.
    const ask = <K extends Kind>(kind: K, spec: object): Promise<ObjectOf<K>> => {
      const body = { apiVersion: kind.apiVersion, kind: kind.kind, spec };
      return backend.send({ verb: "create", kind, body, urgent: true, signal }) as Promise<ObjectOf<K>>;
    };
    const { status: identity } = await ask(TokenReview, { token });
    if (!identity?.authenticated) return 401;
    const { username: user, uid, groups, extra } = identity.user ?? {};
    const nonResourceAttributes = { verb: "get", path: "/metrics" };
    const { status } = await ask(SubjectAccessReview, { user, uid, groups, extra, nonResourceAttributes });
    if (status?.allowed) return 200;
    log.warn(`${user} may not read the metrics. To allow it, bind it to the ClusterRole ${readerRole}.`);
    return 403;
  };
}

// Builds a run's `ctx`. Each method checks that the run is still going, and hands over to the file that does the work.
import { milliseconds } from "../../base/duration.ts";
import type { Place } from "../../cache/caches.ts";
import type { Target } from "../../client/client.ts";
import type { Kind } from "../../object/kind.ts";
import type { KubeObject } from "../../object/metadata.ts";
import { apply, create } from "../children/apply.ts";
import { prune } from "../children/prune.ts";
import { share } from "../children/share.ts";
import { connect } from "../connections/connect.ts";
import { session } from "../connections/session.ts";
import type { ApplyOptions, ClusterContext, Declared } from "../context.ts";
import type { AnyContext } from "../define-controller.ts";
import { DEFAULT_CLUSTER_DOMAIN } from "../environment.ts";
import { checkedReason, Waiting } from "../outcome.ts";
import type { StatusDraft } from "../status/draft.ts";
import type { Notice } from "./event-recorder.ts";
import { evict, exec, logs } from "./pods.ts";
import { get, keyFor, list } from "./reads.ts";
import type { Run, Visit } from "./run.ts";
import { patch, remove } from "./writes.ts";

export function createContext(run: Run, status: StatusDraft, notify: (notice: Notice) => void): AnyContext {
  const { calls } = run;
  const { namespaces, clock, plan } = run.controller.env;
  const own: Omit<AnyContext, keyof ClusterContext<Required<Declared>>> = {
    status: status.fields as AnyContext["status"],
    orphaning: false,
    plan,
    log: run.log,
    signal: calls.signal,
    saveStatus: () => calls.track(() => status.save()),
    prune: (...kinds) => calls.track(() => prune(run, kinds)),
    applyManifests: (source, options = {}) =>
      calls.track(() => {
        const { applies, name } = run.controller.definition;
        if (applies) return applies["~apply"](run, source, options);
        throw new TypeError(`Controller "${name}" needs applies: manifests({ ... }) to use ctx.applyManifests.`);
      }),
    cluster: (name) => calls.track(async () => clusterContext(await run.controller.remotes.visit(run, name))),
    now(): Date {
      calls.sight = "outside";
      return clock.date();
    },
    waiting: (reason, message) => new Waiting(reason, message),
    watchesNamespace: (namespace) => namespaces.length === 0 || namespaces.includes(namespace),
    condition(type, state, reason, message = ""): void {
      calls.check();
      const word = state === "Unknown" ? state : state ? "True" : "False";
      status.setCondition(type, { status: word, reason: checkedReason(reason), message });
    },
    removeCondition(type): void {
      calls.check();
      status.setCondition(type, undefined);
    },
    requeueAfter(delay): void {
      calls.check();
      run.requeueAfter(milliseconds(delay));
    },
    event(reason, message, type = "Normal"): void {
      calls.check();
      notify({ type, reason: checkedReason(reason), message });
    },
  };
  return Object.assign(clusterContext(run.home), own);
}

function clusterContext(visit: Visit): ClusterContext<Required<Declared>> {
  const { calls, ledger } = visit.run;
  const applying = <T extends KubeObject>(write: () => Promise<T>, place?: () => Place): Promise<T> =>
    calls.track(() => ledger.applying(write, place));
  const placeOf = (kind: Kind, target: Target): Place => ({
    connection: visit.cluster.connection,
    kind,
    key: keyFor(visit, kind, target),
  });
  return {
    client: visit.run.authorsClient(visit),
    clusterDomain: visit.cluster.connection.domain ?? DEFAULT_CLUSTER_DOMAIN,
    get: (kind, target, options) => calls.track(() => get(visit, kind, target, options)),
    list: (kind, options) => calls.track(() => list(visit, kind, options)),
    apply: (kind, object, options) =>
      applying(
        () => apply(visit, kind, object, options as ApplyOptions),
        () => {
          const { name = visit.run.resource.metadata.name, namespace } = object.metadata ?? {};
          return placeOf(kind, { name, namespace });
        },
      ),
    create: (kind, object, options) => applying(() => create(visit, kind, object, options)),
    share: (kind, fields) =>
      applying(
        () => share(visit, kind, fields),
        () => placeOf(kind, fields),
      ),
    patch: (kind, target, changes) => calls.track(() => patch(visit, kind, target, changes as object)),
    delete: (kind, target, options) => calls.track(() => remove(visit, kind, target, options)),
    connect: (pod, port, options) => calls.track(() => connect(visit, pod, port, options)),
    session: (pod, port, options) => calls.trackOutside(() => session(visit, pod, port, options)),
    exec: (pod, command, options) => calls.trackOutside(() => exec(visit, pod, command, options)),
    logs: (pod, options) => logs(visit, pod, options),
    evict: (pod) => calls.trackOutside(() => evict(visit, pod)),
    retain(kind, target): void {
      calls.check();
      const view = visit.cluster.find(kind, "shares") ?? visit.cluster.view(kind, "owns");
      const place = placeOf(kind, target);
      ledger.retain(place, view.get(place.key)?.metadata.uid);
    },
  };
}

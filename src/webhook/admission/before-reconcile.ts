import { messageOf } from "../../base/errors.ts";
import { deepFreeze } from "../../base/json.ts";
import type { Logger } from "../../base/logger.ts";
import type { Client } from "../../client/client.ts";
import type { Environment } from "../../controller/environment.ts";
import { Namespace } from "../../kinds/core.ts";
import type { KubeObject } from "../../object/metadata.ts";
import { matchesLabels } from "../../object/selector.ts";
import type { Problem } from "../../resource/parse.ts";
import type { AdmissionContext } from "../define-webhook.ts";
import { draftOf, judge, parsed } from "./functions.ts";
import { type Hook, hooksOf, isSameKind, type OperatorWebhooks } from "./hooks.ts";

interface Parts {
  readonly deps: unknown;
  readonly client: Client;
  readonly log: Logger;
  readonly dryRun?: boolean;
}

/** Runs every `default`, then every `validate`, as the API server would have had it been able to call them. */
export function admitBeforeReconcile(operator: OperatorWebhooks, parts: Parts): Environment["admit"] {
  const hooks = hooksOf(operator).filter((hook) => hook.default ?? hook.validate);
  if (hooks.length === 0) return undefined;
  const { dryRun = false } = parts;
  return async (kind, stored, signal) => {
    const { name, namespace } = stored.metadata;
    const log = parts.log.child({ kind: kind.kind, namespace, name });
    const problems: Problem[] = [];
    let object = stored;
    const call = async (hook: Hook, work: (ctx: AdmissionContext) => Promise<void>): Promise<void> => {
      try {
        problems.push(...(await judge(hook, { operation: "RECONCILE", dryRun, log, signal }, work)).problems);
      } catch (error) {
        const message = `The webhook "${hook.name}" failed: ${messageOf(error)}`;
        if (hook.failurePolicy === "Fail") throw new Error(message, { cause: error });
        log.warn(message);
      }
    };
    const covering: Hook[] = [];
    for (const hook of hooks) {
      if (isSameKind(hook.kind, kind) && (await covers(hook, stored, parts, signal))) covering.push(hook);
    }
    if (covering.length === 0) return undefined;
    for (const hook of covering.filter((each) => each.default)) {
      await call(hook, async (ctx) => {
        const draft = draftOf(object, object);
        await hook.default?.(draft, ctx, parts.deps);
        ctx.signal.throwIfAborted();
        // Nothing here is stored, so the metadata stays what the server holds.
        object = deepFreeze({ ...draft, metadata: stored.metadata });
      });
    }
    // Again, since a default may be what satisfies a refinement.
    const checked = parsed(kind, object);
    problems.unshift(...checked.problems);
    if (!checked.problems.some(({ malformed }) => malformed)) {
      for (const hook of covering) await call(hook, async (ctx) => hook.validate?.(checked.object, ctx, parts.deps));
    }
    return { object: checked.object, problems };
  };
}

/** Only the author's selectors count. System namespaces are spared a webhook that is down, which cannot happen here. */
async function covers(hook: Hook, { metadata }: KubeObject, parts: Parts, signal: AbortSignal): Promise<boolean> {
  if (!matchesLabels(hook.objectSelector, metadata.labels)) return false;
  const namespace = isSameKind(hook.kind, Namespace) ? metadata.name : metadata.namespace;
  if (!namespace || hook.namespaceSelector.length === 0) return true;
  return matchesLabels(
    hook.namespaceSelector,
    (await parts.client.get(Namespace, namespace, { signal }))?.metadata.labels,
  );
}

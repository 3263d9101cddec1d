// Billing tools read a pod's annotations. This keeps one of them equal to a label of the pod's namespace.
import { type Client, defineController, defineOperator, defineWebhook, metadataOnly, watch } from "trimtab";
import { Namespace, Pod } from "trimtab/kinds";

export const COST_CENTER = "example.com/cost-center";

// The webhook covers a pod from its first moment, and a job's pod that is gone before any reconcile.
const podWebhook = defineWebhook(Pod, {
  namespaceSelector: { matchExpressions: [{ key: COST_CENTER, operator: "Exists" }] },
  failurePolicy: "Ignore", // No pod is refused while the operator is down: the controller catches up.
  timeout: "2s",
  async default({ metadata }, ctx, { client }: { client: Client }): Promise<void> {
    if (ctx.operation !== "CREATE") return;
    const namespace = await client.get(Namespace, metadata.namespace, { signal: ctx.signal });
    const costCenter = namespace?.metadata.labels?.[COST_CENTER];
    if (costCenter !== undefined) metadata.annotations = { ...metadata.annotations, [COST_CENTER]: costCenter };
  },
});

// The controller covers older pods, edits by hand, and a label that changes or goes. It caches no pod's spec.
export const pods = defineController(metadataOnly(Pod), {
  pausing: false, // Or a pod could opt out with an annotation.
  reads: [metadataOnly(Namespace)],
  writes: [watch(metadataOnly(Pod), { only: "patch" })],
  async reconcile(pod, ctx): Promise<void> {
    const namespace = await ctx.get(metadataOnly(Namespace), pod.metadata.namespace);
    if (!namespace) return; // Not in the cache yet. Its arrival wakes this pod.
    const costCenter = namespace.metadata.labels?.[COST_CENTER] ?? null;
    await ctx.patch(metadataOnly(Pod), pod, { metadata: { annotations: { [COST_CENTER]: costCenter } } });
  },
});

export default defineOperator({
  name: "cost-center-operator",
  controllers: [pods],
  webhooks: [podWebhook],
  permissions: [{ kind: Namespace, verbs: ["get"] }], // For the webhook, which serves before any cache has synced.
  setup: ({ client }) => ({ client }),
});

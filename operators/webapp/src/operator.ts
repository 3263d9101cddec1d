import { defineOperator, quantity, z } from "trimtab";
import { webApps } from "./controller.ts";
import { webAppMetrics } from "./metrics.ts";
import { admission } from "./webhook.ts";

export default defineOperator({
  name: "webapp-operator",
  controllers: [webApps],
  webhooks: [admission],
  flags: z.object({
    maxCpu: quantity().default("4").describe("the most CPU that one pod of a WebApp may ask for"),
    maxMemory: quantity().default("8Gi").describe("the most memory that one pod of a WebApp may ask for"),
  }),
  setup: ({ flags, metrics }) => ({
    ceiling: { cpu: flags.maxCpu, memory: flags.maxMemory },
    metrics: webAppMetrics(metrics),
  }),
});

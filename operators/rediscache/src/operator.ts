import { defineOperator } from "trimtab";
import { ALERTS } from "./alerts.ts";
import { redisCaches } from "./controller.ts";
import { cacheMetrics } from "./metrics.ts";

export default defineOperator({
  name: "rediscache-operator",
  controllers: [redisCaches],
  setup: ({ metrics }) => ({ metrics: cacheMetrics(metrics) }),
  install: { ownAlerts: ALERTS },
});

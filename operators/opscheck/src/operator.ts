import { defineOperator } from "trimtab";
import { bindingRevoker, roleRevoker } from "./access.ts";
import { opsChecks } from "./controller.ts";
import { checkMetrics } from "./metrics.ts";
import { runs } from "./runs.ts";

export default defineOperator({
  name: "opscheck-operator",
  controllers: [opsChecks, runs, roleRevoker, bindingRevoker],
  setup: ({ metrics }) => ({ metrics: checkMetrics(metrics) }),
});

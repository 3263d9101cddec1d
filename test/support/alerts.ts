// Alert rules under promtool's checks and its unit tests.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { TestContext } from "vitest";
import { run } from "../../src/testing/control-plane/run.ts";
import { scratchFolder } from "./rendering.ts";
import { tool } from "./tools.ts";

/** Without `tests` it checks the rules, and with them it runs those. It returns what promtool prints, or throws. */
export async function promtool(t: TestContext, rules: object, tests?: object[], every = "1m"): Promise<string> {
  const folder = scratchFolder(t);
  writeFileSync(join(folder, "rules.yaml"), JSON.stringify(rules));
  writeFileSync(
    join(folder, "tests.yaml"),
    JSON.stringify({ rule_files: ["rules.yaml"], evaluation_interval: every, tests }),
  );
  const args = tests ? ["test", "rules"] : ["check", "rules", "--lint-fatal"];
  return run(await tool("promtool"), [...args, join(folder, tests ? "tests.yaml" : "rules.yaml")]);
}

/** For `promql_expr_test`: exactly these alerts fire at each of these minutes. */
export function firingChecks(firing: Record<number, string[]>): object[] {
  return Object.entries(firing).map(([minute, alerts]) => ({
    expr: 'count by (alertname) (ALERTS{alertstate="firing"})',
    eval_time: `${minute}m`,
    exp_samples: alerts.map((name) => ({ labels: `{alertname="${name}"}`, value: 1 })),
  }));
}

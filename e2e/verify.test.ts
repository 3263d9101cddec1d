// `verify` for the operators that need real pods. docs/contributing/real-node.md describes SEEDS, BUDGET, CHECKS and REPLAY.

import { join } from "node:path";
import { type Condition, conditionOf, type Duration } from "trimtab";
import { type CheckName, type VerifyScene, verify } from "trimtab/testing";
import { expect } from "vitest";
import database from "../operators/database/src/operator.ts";
import databaseSettings from "../operators/database/test/verify.config.ts";
import rediscache from "../operators/rediscache/src/operator.ts";
import rediscacheSettings from "../operators/rediscache/test/verify.config.ts";
import { leftToAllChecks } from "../test/support/all-checks.ts";
import { ROOT } from "./harness/paths.ts";
import { testWith } from "./harness/test.ts";
import { POSTGRES_IMAGES } from "./support/database/images.ts";
import { OUTSIDE } from "./support/outside.ts";
import { REDIS_IMAGES } from "./support/rediscache/images.ts";

const { SEEDS, BUDGET = "0s", CHECKS, REPLAY } = process.env;
// Not `settles`: on a busy machine a restarted operator may find a pod silent for a moment, and rightly say so.
const SHORT_CHECKS: CheckName[] = ["crash", "drift", "deletion"];
const isReady = ({ resource }: VerifyScene) =>
  conditionOf(resource as { status?: { conditions?: Condition[] } }, "Ready")?.status === "True";
const OPERATORS = [
  { folder: "rediscache", operator: rediscache, settings: rediscacheSettings },
  { folder: "database", operator: database, settings: databaseSettings },
];

const test = testWith({ images: { ...REDIS_IMAGES, ...POSTGRES_IMAGES } });

function seedsIn(range: string): number[] {
  const [, first, last = first] = /^(\d+)(?:-(\d+))?$/.exec(range) ?? [];
  const length = Number(last) - Number(first) + 1;
  if (!(length > 0)) throw new Error(`SEEDS is a number, or a range such as 1-20, and not "${range}".`);
  return Array.from({ length }, (_, index) => Number(first) + index);
}

const isSkipped = !(SEEDS || CHECKS || REPLAY) && leftToAllChecks("verify on RedisCache and Database");

for (const seed of seedsIn(SEEDS ?? "1")) {
  for (const { folder, operator, settings } of OPERATORS) {
    // verify limits each of its own waits.
    test
      .skipIf(isSkipped)
      .concurrent(`${folder} passes verify with seed ${seed}`, { timeout: 0 }, async ({ cluster }) => {
        const report = await verify<unknown>(operator, {
          ...settings,
          samples: settings.samples.map((each) => ({
            ...each,
            metadata: { ...each.metadata, labels: { [OUTSIDE]: "true" } },
          })),
          // Generated specs need not become Ready, and the short run has none.
          invariants: { ...settings.invariants, ...(!SEEDS && !CHECKS && { "it ends Ready": isReady }) },
          cluster,
          bundle: join(ROOT, "operators", folder, "dist/operator.mjs"),
          seed,
          budget: BUDGET as Duration,
          checks: (CHECKS?.split(",") as CheckName[] | undefined) ?? (SEEDS ? undefined : SHORT_CHECKS),
          replay: REPLAY,
        });
        if (SEEDS) console.log(String(report));
        report.assertPassed();
        expect(report.passed, String(report)).not.toEqual([]);
        // A sample that never becomes Ready is only a warning, and would leave little checked.
        expect(report.warnings.filter(({ check }) => check === "settles")).toEqual([]);
      });
  }
}

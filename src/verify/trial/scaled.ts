// Finds the field that scales a resource, or that turns a part of it on and off.
import { milliseconds } from "../../base/duration.ts";
import { valueAt } from "../../base/json.ts";
import type { Manifest } from "../inputs/samples.ts";
import { type Field, type Specs, withValue } from "../inputs/specs.ts";
import { CHECKS } from "../options.ts";
import { Refused, Violation } from "../report/verdict.ts";
import type { Snapshot } from "../state/snapshot.ts";
import { runTrial } from "./run-trial.ts";
import type { Setting } from "./trial.ts";

const FIELDS_TRIED = 5;
const COUNT = /replica|size$|count|nodes|members|instances|shards|servers/i;

/** The sample with one number or boolean changed, so that it has other objects or stateful pods. */
export async function findScaled(setting: Setting, specs: Specs): Promise<Manifest | undefined> {
  const { sample } = setting;
  const rank = (field: Field): number => {
    const type = typeof specs.valueIn(sample.manifest, field);
    return ["number", "boolean"].includes(type) ? Number(!COUNT.test(field.name)) + 2 * Number(type === "boolean") : -1;
  };
  const fields = specs.fields.filter((field) => rank(field) >= 0).sort((a, b) => rank(a) - rank(b));
  if (fields.length === 0 || !isWanted(setting)) return undefined;
  return runTrial(setting, async (trial) => {
    await trial.create();
    const extent = extentOf(await trial.rest());
    for (const field of fields.slice(0, FIELDS_TRIED)) {
      const [next] = await specs.variants(trial.manifest, field, 1);
      const isTaken = next && (await trial.change(next).then(() => true, unlessRefused));
      if (isTaken && extentOf(await trial.rest()) !== extent)
        return withValue(sample.manifest, field.path, valueAt(next, field.path));
    }
    return undefined;
    // The checks meet whatever goes wrong here again, and report it.
  }).catch((error) => (error instanceof Violation ? undefined : unlessRefused(error)));
}

/** Only the checks that interrupt a stage need it, and a run with no budget is not worth minutes of real rollouts. */
function isWanted({ testbed }: Setting): boolean {
  const { checks = CHECKS, replay, budget = "10m" } = testbed.options;
  if (replay) return /[/-]scale\b/.test(replay);
  if (testbed.hasRealNodes && milliseconds(budget) === 0) return false;
  return checks.some((check) => ["settles", "crash", "errors", "events"].includes(check));
}

function extentOf({ children }: Snapshot): string {
  const pods = children.filter(({ kind }) => kind === "StatefulSet").map((set) => valueAt(set, ["spec", "replicas"]));
  return [children.length, ...pods].join();
}

function unlessRefused(error: unknown): undefined {
  if (!(error instanceof Refused)) throw error;
}

// Valid specs that no author thinks of. Those of `history` and `effect` are held to the same rule: see `created`.
import { valueAt } from "../../base/json.ts";
import { EDGES, type Edge, type Edit, edited, nameOfPath, pathsInSpec, valuesAt } from "../inputs/edges.ts";
import { shuffled } from "../inputs/random.ts";
import type { Manifest } from "../inputs/samples.ts";
import { Refused, Skip, Violation } from "../report/verdict.ts";
import { differences } from "../state/compare.ts";
import type { Path } from "../state/paths.ts";
import { stallOf } from "../state/snapshot.ts";
import { lackOf } from "../trial/needs.ts";
import { idOf, type Scenario, skipped } from "../trial/scenario.ts";
import type { Subject } from "../trial/subject.ts";
import { created, type Transitions } from "./transitions.ts";

/** A spec that differs from `base` in many values at once, so that a few scenarios cover them all. */
interface Draft {
  readonly base: Manifest;
  readonly edits: readonly Edit[];
}

/** Each costs a few dry runs. */
const MOST_EDITS = 60;
const MOST_CHOICES = 6;

export function specs(subject: Subject, transitions: Transitions): Scenario[] {
  const lack = lackOf(subject, "schema");
  if (lack) return [skipped("specs", subject, "all", lack)];
  const choices = subject.specs.choices();
  const rounds = Math.min(MOST_CHOICES, Math.max(0, ...choices.map(({ values }) => values.length)));
  return [
    draftScenario(subject, "bare", () => accepted(subject, removalsOf(subject))),
    ...EDGES.map((edge) => draftScenario(subject, edge, () => atEdge(subject, transitions, edge))),
    ...Array.from({ length: rounds }, (_, index) => {
      const edits = choices.flatMap(({ path, values }) =>
        index < values.length ? { path, value: values[index] } : [],
      );
      return draftScenario(subject, `choice:${index + 1}`, () => accepted(subject, edits));
    }),
  ];
}

function draftScenario(subject: Subject, name: string, make: () => Promise<Draft>): Scenario {
  let making: Promise<Draft> | undefined;
  const draft = (): Promise<Draft> => (making ??= make());
  return {
    check: "specs",
    id: idOf("specs", subject, name),
    run: async (isPatient) => create(subject, await draft(), isPatient),
    simpler: async () => halvesOf(await draft()).map((half) => draftScenario(subject, name, async () => half)),
  };
}

/** An operator that turns one value down never gets to the others, so then each half is tried alone. */
async function create(subject: Subject, draft: Draft, isPatient: boolean): Promise<void> {
  if (draft.edits.length === 0) return;
  const manifest = edited(draft.base, draft.edits);
  const isTurnedDown = await subject
    .trial("specs", isPatient, (trial) => created(trial, manifest))
    .then(
      ({ resource, children }) => stallOf(resource) || (children.length === 0 && subject.endOf("create").children[0]),
      (error) => {
        if (error instanceof Refused) return true;
        throw error;
      },
    );
  if (isTurnedDown) for (const half of halvesOf(draft)) await create(subject, half, isPatient);
}

function halvesOf({ base, edits }: Draft): Draft[] {
  if (edits.length < 2) return [];
  const middle = edits.length >> 1;
  return [edits.slice(0, middle), edits.slice(middle)].map((half) => ({ base, edits: half }));
}

function removalsOf({ specs }: Subject): Edit[] {
  return specs.fields.map(({ path }) => ({ path, value: undefined }));
}

/** The sample with as many of the edits as leave it valid. */
async function accepted({ specs, sample }: Subject, wanted: readonly Edit[]): Promise<Draft> {
  const base = sample.manifest;
  const edits: Edit[] = [];
  for (const edit of wanted) {
    if (valueAt(edited(base, edits), edit.path) === edit.value) continue;
    if (await specs.isValid(edited(base, [...edits, edit]))) edits.push(edit);
  }
  return { base, edits };
}

async function atEdge(subject: Subject, transitions: Transitions, edge: Edge): Promise<Draft> {
  const { specs, sample, seed } = subject;
  const base = sample.manifest;
  const starts = [
    ...pathsInSpec(base).map((path) => ({ path, value: valueAt(base, path) })),
    ...specs.absentScalars(),
  ].filter(({ path }) => !specs.isHinted(nameOfPath(path)));
  const edits: Edit[] = [];
  for (const { path, value } of shuffled(seed, starts, ({ path }) => path.join(".")).slice(0, MOST_EDITS)) {
    for (const far of valuesAt(edge, value).filter((each) => each !== value)) {
      if (!(await specs.isValid(edited(base, [...edits, { path, value: far }])))) continue;
      const isCostly =
        edge === "most" && typeof value === "number" && (await counts(subject, transitions, path, value));
      if (!isCostly) edits.push({ path, value: far });
      break;
    }
  }
  return { base, edits };
}

/** Whether the number may say how many pods or children there are, so that a large one would swamp the cluster. */
async function counts(subject: Subject, transitions: Transitions, path: Path, value: number): Promise<boolean> {
  const { manifest } = subject.sample;
  if (/replicas/i.test(String(path.at(-1)))) return true;
  try {
    const next = edited(manifest, [{ path, value: value + 1 }]);
    const { before, after } = await transitions.run("specs", manifest, next, false);
    if (!after || stallOf(after.resource)) return true;
    return differences(subject.comparer.stateOf(before), subject.comparer.stateOf(after)).some(
      ({ path }) => path === undefined || /replicas|parallelism|completions/i.test(path),
    );
  } catch (error) {
    if (error instanceof Skip || error instanceof Violation) return true;
    throw error;
  }
}

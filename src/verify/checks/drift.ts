import { type JsonObject, valueAt } from "../../base/json.ts";
import { fromJson } from "../../base/json-text.ts";
import { isLargeInteger } from "../../base/large-integer.ts";
import { hasCode } from "../../client/errors.ts";
import type { KubeObject } from "../../object/metadata.ts";
import { edited } from "../inputs/edges.ts";
import { shuffled } from "../inputs/random.ts";
import type { CheckName } from "../options.ts";
import { Skip } from "../report/verdict.ts";
import { type Path, scalarsIn } from "../state/paths.ts";
import { isKept, labelOf, type Snapshot } from "../state/snapshot.ts";
import { type Scenario, scenario, skipped } from "../trial/scenario.ts";
import type { Subject } from "../trial/subject.ts";
import type { Trial } from "../trial/trial.ts";
import { type Reshape, reshapesOf } from "./reshapes.ts";

/** Each stands for work that was done once, or for data. */
const NOT_REPLACEABLE = ["Job", "PersistentVolumeClaim"];
const EDITS_TRIED = 12;

/** A child of the undisturbed run, by which its like is found in another. */
export interface Child {
  readonly name: string;
  readonly example: KubeObject;
  in(snapshot: Snapshot): KubeObject;
}

export function childrenOf(subject: Subject, check: CheckName): Child[] {
  const { comparer } = subject;
  const labelled = (snapshot: Snapshot): Map<string, KubeObject> => comparer.labelled(snapshot);
  return [...labelled(subject.endOf("create"))]
    .filter(([label]) => !comparer.isExempt(check, label))
    .map(([label, example]) => ({
      name: label.replace(" ", ":").replace(/[<>()]/g, ""),
      example,
      in(snapshot): KubeObject {
        const child = labelled(snapshot).get(label);
        if (!child) throw new Skip(`This time there was no ${label}.`);
        return child;
      },
    }));
}

export function isReplaceable({ example }: Child): boolean {
  return !isKept(example) && !NOT_REPLACEABLE.includes(example.kind);
}

export function drift(subject: Subject): Scenario[] {
  return childrenOf(subject, "drift").flatMap((child) => {
    if (!isReplaceable(child))
      return [skipped("drift", subject, child.name, "A Job, a claim or a kept child is not expected to come back.")];
    const deleted = scenario("drift", subject, `delete:${child.name}`, (trial) => remove(subject, trial, child));
    // Generated values are made once, and no operator can put them back.
    const isGenerated = child.example.kind === "Secret" && subject.comparer.holdsNoise(labelOf(child.example));
    if (isGenerated || child.example.kind === "Pod" || editable(subject, child.example).length === 0) return [deleted];
    const reshaped = reshapesOf(child.example, editable(subject, child.example)).map((each) =>
      scenario("drift", subject, `${each.name}:${child.name}`, (trial) => reshape(subject, trial, child, each)),
    );
    return [
      deleted,
      scenario("drift", subject, `edit:${child.name}`, (trial) => edit(subject, trial, child)),
      ...reshaped,
    ];
  });
}

async function remove(subject: Subject, trial: Trial, child: Child): Promise<void> {
  const object = child.in(await subject.leadUpTo(trial, "change"));
  trial.note(`Delete ${labelOf(object)}.`);
  await trial.lane.client.delete(await trial.testbed.kindOf(object), object);
  await trial.expect(subject.endOf("create"), `After ${labelOf(child.example)} was deleted`);
}

async function edit(subject: Subject, trial: Trial, child: Child): Promise<void> {
  const object = child.in(await subject.leadUpTo(trial, "change"));
  const kind = await trial.testbed.kindOf(object);
  let tried = 0;
  for (const path of editable(subject, object)) {
    const value = altered(valueAt(object, path), object.kind === "Secret" && path[0] === "data");
    const pointer = pointerTo(path);
    if (!isApplied(object) && (await isDefault(trial, object, path, pointer))) continue;
    if (++tried > EDITS_TRIED) break;
    try {
      await trial.lane.client.patch(kind, object, [{ op: "replace", path: pointer, value }]);
    } catch (error) {
      if (hasCode(error, 400, 403, 422)) continue;
      throw error;
    }
    trial.note(`Set ${path.join(".")} of ${labelOf(object)} to ${JSON.stringify(value)}.`);
    await trial.expect(subject.endOf("create"), `After ${labelOf(child.example)} was edited`);
    return;
  }
  throw new Skip("The API server refused every edit.");
}

async function reshape(
  subject: Subject,
  trial: Trial,
  child: Child,
  { path, value, stranger }: Reshape,
): Promise<void> {
  const object = child.in(await subject.leadUpTo(trial, "change"));
  const kind = await trial.testbed.kindOf(object);
  await trial.lane.client.patch(kind, object, [{ op: "replace", path: pointerTo(path), value }]).catch((error) => {
    throw hasCode(error, 400, 403, 422) ? new Skip("The API server refused the edit.") : error;
  });
  trial.note(`Set ${path.join(".")} of ${labelOf(object)} to ${JSON.stringify(value)}.`);
  const withoutStranger = (each: KubeObject): KubeObject => {
    const items = stranger && each.metadata.uid === object.metadata.uid && valueAt(each, stranger.list);
    if (!stranger || !Array.isArray(items)) return each;
    return edited(each, [{ path: stranger.list, value: items.filter((item) => item[stranger.key] !== value) }]);
  };
  const ours = (snapshot: Snapshot): Snapshot => ({ ...snapshot, children: snapshot.children.map(withoutStranger) });
  const expected = subject.endOf("create");
  const snapshot = await trial.rest((each) => trial.matches(expected, ours(each)));
  trial.assertLike(expected, ours(snapshot), `After ${labelOf(child.example)} was edited`);
}

function pointerTo(path: Path): string {
  return path.map((step) => `/${String(step).replaceAll("~", "~0").replaceAll("/", "~1")}`).join("");
}

function isApplied({ metadata }: KubeObject): boolean {
  return metadata.managedFields?.some(({ operation, subresource }) => operation === "Apply" && !subresource) ?? false;
}

/** Whoever creates an object owns its defaults too. The server shows which those are by putting them back. */
async function isDefault(trial: Trial, object: KubeObject, path: Path, pointer: string): Promise<boolean> {
  const kind = await trial.testbed.kindOf(object);
  return trial.lane.client.patch(kind, object, [{ op: "remove", path: pointer }], { dryRun: true }).then(
    (without) => valueAt(without, path) === valueAt(object, path),
    (error) => {
      if (hasCode(error, 400, 403, 422)) return false;
      throw error;
    },
  );
}

/** The values that the operator wrote, with labels last. */
function editable({ seed, testbed }: Subject, object: KubeObject): Path[] {
  const applied = object.metadata.managedFields?.filter(
    ({ operation, subresource, manager = "" }) =>
      !subresource && (isApplied(object) ? operation === "Apply" : !manager.startsWith("kube-")),
  );
  const paths = (applied ?? [])
    .flatMap(({ fieldsV1 = {} }) => [...ownedValues(fieldsV1, object, [])])
    .filter((path) => {
      const text = path.join(".");
      // `replicas` may be only an initial value. A real pod that is broken can hold up a rollout for good.
      if (text === "spec.replicas" || (testbed.hasRealNodes && text.includes("template.spec"))) return false;
      if (path[0] === "status") return false;
      return path[0] !== "metadata" || (path[1] === "labels" && !/trimtab\.dev|managed-by/.test(text));
    });
  const isLabel = (path: Path): number => Number(path.includes("metadata") || path.includes("selector"));
  return shuffled(seed, paths, (path) => path.join(".")).sort((a, b) => isLabel(a) - isLabel(b));
}

/** Not the keys of list items: a changed key makes another item, which would be the editor's own. */
function* ownedValues(fields: Readonly<JsonObject>, value: unknown, path: Path): Generator<Path> {
  if (Object.keys(fields).length === 0) yield* scalarsIn(value, path);
  for (const [step, below] of Object.entries(fields as Record<string, JsonObject>)) {
    if (step.startsWith("f:")) yield* ownedValues(below, valueAt(value, [step.slice(2)]), [...path, step.slice(2)]);
    if (!step.startsWith("k:") || !Array.isArray(value)) continue;
    const key = fromJson(step.slice(2)) as JsonObject;
    const index = value.findIndex((item) => Object.entries(key).every(([name, part]) => item[name] === part));
    for (const inner of ownedValues(below, value[index], [...path, index])) {
      if (!Object.hasOwn(key, inner[path.length + 1] ?? "")) yield inner;
    }
  }
}

function altered(value: unknown, isBase64: boolean): unknown {
  if (typeof value === "number") return value + 1;
  if (isLargeInteger(value)) return 1;
  if (typeof value === "boolean") return !value;
  return isBase64 ? Buffer.from("edited").toString("base64") : `${value}-edited`;
}

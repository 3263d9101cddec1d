// Two resources in one namespace.
import { valueAt } from "../../base/json.ts";
import type { KubeObject } from "../../object/metadata.ts";
import { formatSelector, type LabelSelector, matchesLabels, requirementsOf } from "../../object/selector.ts";
import { edited, pathsInSpec } from "../inputs/edges.ts";
import type { Manifest } from "../inputs/samples.ts";
import { Skip, Violation } from "../report/verdict.ts";
import type { Difference } from "../state/compare.ts";
import { labelOf, type Snapshot, stallOf } from "../state/snapshot.ts";
import { idOf, type Scenario, skipped } from "../trial/scenario.ts";
import type { Subject } from "../trial/subject.ts";
import type { Trial } from "../trial/trial.ts";
import { longestName, named } from "./names.ts";

type Labels = Record<string, string>;

const POD_LABELS = ["spec", "template", "metadata", "labels"];
/** In these, `selector` and `podSelector` choose pods. */
const SELECTING = /^(v1|(apps|batch|policy|networking\.k8s\.io)\/v1)$/;

export function neighbours(subject: Subject): Scenario[] {
  if (subject.comparer.isExempt("neighbours", labelOf(subject.sample.manifest)))
    return [skipped("neighbours", subject, "all", "The settings exempt the resource from having a neighbour.")];
  const { name } = subject.sample.manifest.metadata;
  const of = (id: string, choose: () => Promise<[string, string]>): Scenario => ({
    check: "neighbours",
    id: idOf("neighbours", subject, id),
    run: async (isPatient) => sideBySide(subject, await choose(), isPatient),
  });
  return [
    of("plain", async () => [name, `other-${name}`]),
    // Names that are cut to fit a child must still differ.
    of("long", async () => {
      const start = (await longestName(subject)).slice(0, -1);
      return [`${start}a`, `${start}b`];
    }),
  ];
}

async function sideBySide(subject: Subject, [name, otherName]: [string, string], isPatient: boolean): Promise<void> {
  const second = await neighbourNamed(subject, otherName);
  const usual = subject.endOf("create");
  const troubleOf = (trial: Trial, { resource }: Snapshot, children: readonly KubeObject[]): string | undefined => {
    const why =
      trial.lane.failure ?? (trial.readiness.whyNot(usual.resource) ? undefined : trial.readiness.whyNot(resource));
    return why ?? (children.length < usual.children.length ? "It gets fewer children than the first." : undefined);
  };
  const clash = await subject.trial("neighbours", isPatient, async (host) => {
    const [trial, other] = [host.about(named(subject, name)), host.about(second)];
    await trial.create();
    const alone = await trial.rest();
    const why = troubleOf(trial, alone, alone.children);
    if (why)
      throw new Skip(`Under this name even one resource does not work, which \`names\` judges. ${why.slice(0, 160)}`);
    const isFirsts = (child: KubeObject): boolean => alone.children.some((own) => labelOf(own) === labelOf(child));
    await other.create();
    // The author's invariants speak of one resource.
    const beside = await other.pause((snapshot) => other.readiness.hasEnded(snapshot));
    const theirs = beside.children.filter((child) => !isFirsts(child) && labelOf(child) !== labelOf(trial.manifest));
    assertApart(subject, alone.children, theirs);
    // Both may own a child that they share.
    const changesIn = (now: Snapshot): Difference[] =>
      subject.comparer
        .compare("neighbours", alone, { ...now, children: now.children.filter(isFirsts) })
        .filter(({ path }) => !path?.startsWith("metadata.ownerReferences"));
    const changes = changesIn({ ...(await trial.look()), outside: alone.outside });
    if (changes.length > 0) throw Violation.of(`Once ${labelOf(second)} exists`, changes);
    const trouble = troubleOf(other, beside, theirs);
    const steps = [...host.steps];
    await other.delete();
    await other.pause(({ resource }) => !resource);
    const lasting = changesIn(await trial.pause((now) => changesIn(now).length === 0));
    if (lasting.length > 0) throw Violation.of(`After ${labelOf(second)} came and went`, lasting);
    return trouble && { trouble, steps, isMeant: stallOf(beside.resource) !== undefined };
  });
  // A node port that the spec asks for can be had only once.
  if (!clash || /already allocated/.test(clash.trouble)) return;
  await subject.trial("neighbours", isPatient, async (host) => {
    const trial = host.about(second);
    await trial.create();
    const snapshot = await trial.rest();
    if (troubleOf(trial, snapshot, snapshot.children)) throw new Skip("The second resource does not work even alone.");
  });
  const summary = `A second ${second.kind} works alone, but not in the same namespace as the first.`;
  const violation = new Violation(summary, { diff: clash.trouble, isWarning: clash.isMeant });
  throw Object.assign(violation, { steps: clash.steps });
}

/** Where the spec names a child, the neighbour's names another. */
async function neighbourNamed(subject: Subject, name: string): Promise<Manifest> {
  const manifest = named(subject, name);
  const taken: unknown[] = subject.endOf("create").children.map(({ metadata }) => metadata.name);
  const edits = pathsInSpec(manifest)
    .filter((path) => taken.includes(valueAt(manifest, path)))
    .map((path) => ({ path, value: `${valueAt(manifest, path)}b` }));
  for (const each of [edited(manifest, edits), manifest]) if (await subject.specs.isValid(each)) return each;
  throw new Skip("The API server refuses a second name.");
}

function assertApart({ comparer }: Subject, ours: readonly KubeObject[], theirs: readonly KubeObject[]): void {
  for (const child of ours.filter((each) => !comparer.isExempt("neighbours", labelOf(each), "spec.selector"))) {
    const selector = valueAt(child, ["spec", "selector"]) ?? valueAt(child, ["spec", "podSelector"]);
    if (!SELECTING.test(child.apiVersion) || !selector) continue;
    const requirements = requirementsOf(selector as LabelSelector);
    const selects = (other: KubeObject): boolean => {
      const labels = other.kind === "Pod" ? other.metadata.labels : valueAt(other, POD_LABELS);
      return labels !== undefined && matchesLabels(requirements, labels as Labels);
    };
    const stranger = requirements.length > 0 && theirs.find(selects);
    if (!stranger) continue;
    throw new Violation(`${labelOf(child)} also selects the pods of another resource's ${labelOf(stranger)}.`, {
      diff: `Its selector is ${formatSelector(requirements)}.`,
      signature: `${child.kind} selects`,
    });
  }
}

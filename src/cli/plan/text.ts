// A plan for people. What is the same for many resources is shown once, and the summary comes last.
import { toJson } from "../../base/json-text.ts";
import { keyOf } from "../../object/metadata.ts";
import type { ObjectChange, ObjectName } from "../../plan/report/changes.ts";
import type { FieldChange } from "../../plan/report/fields.ts";
import type { PodEffect } from "../../plan/report/pods.ts";
import type { Findings, ResourcePlan, Summary } from "../../plan/report/verdict.ts";
import { paint } from "../output.ts";
import { plain, some, verbatim } from "../text.ts";
import type { Report } from "./upgrade.ts";

type Colour = "green" | "yellow" | "red" | "dim";

/** One thing that is said of one resource. */
interface Entry {
  readonly colour: Colour;
  readonly heading: string;
  readonly details?: readonly string[];
  readonly pods?: PodEffect;
}

const ACTIONS: Record<ObjectChange["action"], [sign: string, Colour]> = {
  create: ["+", "green"],
  update: ["~", "yellow"],
  adopt: ["~", "yellow"],
  recreate: ["!", "red"],
  prune: ["-", "red"],
  delete: ["-", "red"],
};
const VERDICTS = { breaking: "breaks", unknown: "may break", compatible: "compatible" } as const;

export function textOf(report: Report): string {
  const crds = report.crds.map(
    ({ verdict, kind, version, path, message }) =>
      `${VERDICTS[verdict]}: ${[kind, version, path].filter(Boolean).join(" ")}: ${message}`,
  );
  const blocks = [
    section("The CRDs change:", crds),
    section("The installed role lacks these rules, so apply the new RBAC with the image:", report.missingRbac),
  ];
  if (!("error" in report)) {
    const notRun = report.notRun.length > 0 ? [`Not run: ${report.notRun.join(", ")}.`] : [];
    // Each resource says what `setup` could not do, unless there is none.
    const setup = entriesOf({ ...report.setup, ...(report.resources.length > 0 && { unknowns: [] }) });
    blocks.push(
      ...setup.map((entry) => block([entry], "in the operator's setup")),
      ...groupsOf(report.resources),
      [...report.notes, ...notRun].map((line) => paint("dim", plain(line))).join("\n"),
      summaryLine(report.summary, report),
    );
  }
  return blocks
    .filter(Boolean)
    .map((text) => `${text}\n`)
    .join("\n");
}

function section(heading: string, lines: readonly string[]): string {
  return lines.length > 0 ? [paint("yellow", heading), ...lines.map(plain)].join("\n    ") : "";
}

/** Entries are equal if they differ only in their resource's name and namespace. The first stands for all. */
function groupsOf(resources: readonly ResourcePlan[]): string[] {
  const groups = new Map<string, { entries: Entry[]; members: ResourcePlan[] }>();
  for (const resource of resources) {
    const state: Entry[] = [];
    if (resource.deleting) state.push({ colour: "dim", heading: "being deleted, so its cleanup is planned" });
    if (resource.paused) state.push({ colour: "dim", heading: "paused, and planned as it would be once resumed" });
    const own = new Set([resource.name, resource.namespace]);
    const general = (text: string): string => withoutWords(text, own);
    for (const entry of [...entriesOf(resource), ...state]) {
      const id = [resource.kind, entry.heading, ...(entry.details ?? [])].map(general).join("\n");
      const group = groups.get(id) ?? { entries: [], members: [] };
      groups.set(id, group);
      group.entries.push(entry);
      group.members.push(resource);
    }
  }
  return [...groups.values()].map(({ entries, members }) => {
    const names = members.map((member) => `${keyOf(member)}${member.paused ? " (paused)" : ""}`);
    const { kind } = members[0] as ResourcePlan;
    return block(
      entries,
      names.length > 1 ? `alike for ${names.length} of kind ${kind}: ${some(names)}` : `for ${kind} ${names[0]}`,
    );
  });
}

function withoutWords(text: string, words: ReadonlySet<string | undefined>): string {
  const escaped = [...words].flatMap((word) => word?.replace(/\W/g, "\\$&") ?? []).sort((a, b) => b.length - a.length);
  return text.replace(new RegExp(`(?<![a-z0-9])(?:${escaped.join("|")})(?![a-z0-9])`, "g"), "\0");
}

function block(entries: readonly Entry[], whose: string): string {
  const { colour, heading, details = [] } = entries[0] as Entry;
  const total = (effect: keyof PodEffect): number => entries.reduce((sum, { pods }) => sum + (pods?.[effect] ?? 0), 0);
  const pods = podPhrases(total("restart"), total("stop"), total("outdated")).join(", ");
  const title = paint(colour, plain(heading)) + (pods && `: ${paint("bold", pods)}`);
  return [title, ...details.map(verbatim), paint("dim", plain(whose))].join("\n    ");
}

function entriesOf(findings: Findings): Entry[] {
  const each = (texts: readonly string[], colour: Colour, heading: string): Entry[] =>
    texts.map((text) => ({ colour, heading, details: [plain(text)] }));
  return [
    ...findings.changes.map(changeEntry),
    ...findings.refusals.flatMap((refusal) => each([refusal.message], "red", `! refused: ${titleOf(refusal)}`)),
    ...each(findings.stalls, "red", "! stalls"),
    ...each(findings.unknowns, "yellow", "? planned only in part"),
    ...each(findings.stuck, "dim", "stuck already"),
    ...each(findings.leftOut, "dim", "left out by the operator"),
    ...each(findings.warnings, "yellow", "warning"),
  ];
}

function changeEntry(change: ObjectChange): Entry {
  const { action, fields, pods, afterRollout, unchecked } = change;
  const [sign, colour] = ACTIONS[action];
  const heading = `${sign} ${action} ${titleOf(change)}${afterRollout ? ", once the rollouts before it have succeeded" : ""}`;
  const caveat = unchecked ? [`The API server could not check this, because ${unchecked}.`] : [];
  return { colour, heading, pods, details: [...fields.flatMap(linesOf), ...caveat] };
}

function titleOf(object: ObjectName): string {
  return `${object.kind} ${keyOf(object)}${object.cluster ? ` in cluster ${object.cluster}` : ""}`;
}

function linesOf({ path, before, after }: FieldChange): string[] {
  const shown = (value: unknown): string =>
    /^\((hidden|generated)\)$/.test(String(value)) ? String(value) : toJson(value);
  if (before === undefined) return [`+ ${path}: ${shown(after)}`];
  if (after === undefined) return [`- ${path}: ${shown(before)}`];
  const isFile = typeof before === "string" && typeof after === "string" && before.includes("\n") && before !== after;
  if (!isFile) return [`~ ${path}: ${shown(before)} -> ${shown(after)}`];
  const [old, current] = [before.split("\n"), after.split("\n")];
  const only = (lines: string[], others: Set<string>, sign: string): string[] =>
    lines.flatMap((line, index) => (others.has(line) ? [] : `${sign} ${path}, line ${index + 1}: ${toJson(line)}`));
  const lines = [...only(old, new Set(current), "-"), ...only(current, new Set(old), "+")];
  return lines.length > 0 ? lines : [`~ ${path}: its lines are moved or repeated`];
}

function podPhrases(restart: number, stop: number, outdated: number): string[] {
  return [
    ...counted(restart, "pod restarts", "pods restart"),
    ...counted(stop, "pod stops", "pods stop"),
    ...counted(outdated, "pod is outdated until it is replaced", "pods are outdated until they are replaced"),
  ];
}

function counted(count: number, one: string, many = one): string[] {
  return count > 0 ? [`${count} ${count === 1 ? one : many}`] : [];
}

function summaryLine(summary: Summary, { crds, missingRbac }: Report): string {
  return [
    `${summary.unchanged} unchanged`,
    `${summary.change} ${summary.change === 1 ? "changes" : "change"}`,
    ...podPhrases(summary.podsRestart, summary.podsStop, summary.podsOutdated),
    ...counted(summary.stall, "stalls", "stall"),
    ...counted(summary.refused, "refused"),
    ...counted(summary.partlyPlanned, "planned only in part"),
    ...counted(summary.stuck, "stuck already"),
    ...counted(summary.stepsLeftOut, "with steps left out"),
    ...counted(summary.warned, "with warnings"),
    ...counted(summary.paused, "paused"),
    ...counted(
      crds.filter(({ verdict }) => verdict !== "compatible").length,
      "breaking CRD change",
      "breaking CRD changes",
    ),
    ...counted(
      crds.filter(({ verdict }) => verdict === "compatible").length,
      "compatible CRD change",
      "compatible CRD changes",
    ),
    ...counted(missingRbac.length, "RBAC rule missing", "RBAC rules missing"),
  ].join(", ");
}

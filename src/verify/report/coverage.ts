// What a run has covered and what it has not, so that a run that saw little never reads like a clean one.
import { isDeepStrictEqual } from "node:util";
import { isChange } from "../cluster/traffic.ts";
import type { Sample } from "../inputs/samples.ts";
import { CHECKS, type VerifyOptions } from "../options.ts";
import type { Subject } from "../trial/subject.ts";
import type { Results, VerifyCoverage } from "./report.ts";
import { counted, listed } from "./words.ts";

const MOST_OF_A_REASON = 160;

export interface Run {
  readonly samples: readonly Sample[];
  readonly subjects: readonly Subject[];
  readonly results: Results;
  readonly options: VerifyOptions;
  readonly remarks: readonly string[];
}

export function coverageOf({ samples, subjects, results, options, remarks }: Run): VerifyCoverage {
  const { findings, warnings, passed, repeats, skipped, unexplored } = results;
  const concluded = [findings, warnings, passed, repeats].flat();
  const unverified = samples.filter(({ id }) => !subjects.some(({ sample }) => sample.id === id));
  const gapFor = (words: string, some: readonly { id: string }[]): string[] =>
    some.length > 0 ? [`${words} ${listed(some.map(({ id }) => id))}`] : [];
  const those = (are: (subject: Subject) => unknown): Sample[] => subjects.filter(are).map(({ sample }) => sample);
  const idle = those((subject) => !hasWritten(subject));
  const hasResult = concluded.length > 0;
  const isMostlyOpen = concluded.length < skipped.length + unexplored.length;
  const most = unexplored.length > skipped.length ? "left unexplored" : "skipped";
  const gaps = [
    ...gapFor("nothing was verified for", unverified),
    ...gapFor("the operator wrote nothing for", idle),
    ...gapFor(
      "no child was seen for",
      those((subject) => hasWritten(subject) && childKindsOf(subject).length === 0),
    ),
    ...gapFor(
      "no edit that changes a child was found for",
      those(({ changed, sample }) => !changed || isDeepStrictEqual(changed, sample.manifest)),
    ),
    ...subjects.flatMap(({ sample, readiness, life }) => {
      const why = readiness.whyNot(life.create.snapshot.resource);
      return why ? `readiness was never reached by ${sample.id} (${why.slice(0, MOST_OF_A_REASON)})` : [];
    }),
    ...gapFor("the operator tried to create what the cluster does not serve:", unservedKindsOf(subjects)),
    ...(isMostlyOpen && subjects.length > 0
      ? [hasResult ? `most scenarios were ${most}` : "no scenario came to a result"]
      : []),
    ...(options.replay ? ["only one scenario was replayed"] : []),
  ];
  const unchecked = options.replay ? [] : CHECKS.filter((name) => !concluded.some(({ check }) => check === name));
  const omitted = subjects.reduce((sum, { specs }) => sum + specs.omitted, 0);
  const amounts = {
    "skipped scenario": skipped.length,
    "unexplored scenario": unexplored.length,
    "deep field": omitted,
  };
  return {
    extent: idle.length === subjects.length || !hasResult ? "none" : gaps.length > 0 ? "partial" : "full",
    gaps,
    samples: subjects.map(({ sample }) => sample.id),
    children: [...new Set(subjects.flatMap(childKindsOf))].sort(),
    notCovered: [
      ...(unchecked.length > 0 ? [`the check${unchecked.length > 1 ? "s" : ""} ${listed(unchecked)}`] : []),
      ...Object.entries(amounts).flatMap(([noun, count]) => (count > 0 ? counted(count, noun) : [])),
    ],
    remarks,
  };
}

function childKindsOf({ life: { blank, create, change } }: Subject): string[] {
  const kinds = [create, change].flatMap((passage) => passage?.snapshot.children.map(({ kind }) => kind) ?? []);
  return isDeepStrictEqual(blank.outside, create.snapshot.outside) ? kinds : [...kinds, "outside state"];
}

function unservedKindsOf(subjects: readonly Subject[]): { id: string }[] {
  const names = subjects
    .flatMap(({ life }) => life.create.requests)
    .filter(({ verb, subresource, code }) => verb === "create" && !subresource && code === 404)
    .map(({ resource, group }) => (group ? `${resource}.${group}` : resource));
  return [...new Set(names)].map((id) => ({ id }));
}

function hasWritten(subject: Subject): boolean {
  const { create, change } = subject.life;
  return [create, change].some((passage) => passage?.requests.some(isChange)) || childKindsOf(subject).length > 0;
}

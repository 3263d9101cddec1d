import type { KubeObject } from "../../object/metadata.ts";
import type { CheckName, Exemption } from "../options.ts";
import { HIDDEN, labelledChildren, type NamePattern, namePatterns, type State, stateOf } from "./end-state.ts";
import { labelOf, type Snapshot } from "./snapshot.ts";

/** Without a path, the whole object is on one side only. */
export interface Difference {
  readonly object: string;
  readonly path?: string;
  readonly expected?: string;
  readonly found?: string;
}

const MOST_SHOWN = 12;
const LONGEST_VALUE = 200;

/** Compares the end states of one sample, without the exempt, and without what differs between undisturbed runs. */
export class Comparer {
  readonly #exemptions: readonly Exemption[];
  readonly #isWritten: (kind: string) => boolean;
  readonly #patterns: NamePattern[] = [];
  /** `value`: the field must still be there. */
  readonly #noise = new Map<string, "value" | "presence">();

  /** A supporting object counts only if the operator writes its kind, which may be learnt late. */
  constructor(exemptions: readonly Exemption[], isWritten: (kind: string) => boolean = () => true) {
    this.#isWritten = isWritten;
    this.#exemptions = exemptions;
  }

  /** Takes two runs of the same steps. */
  learn(one: Snapshot, other: Snapshot): void {
    this.#patterns.push(...namePatterns(one, other));
    for (const { object, path, expected, found } of differences(this.stateOf(one), this.stateOf(other))) {
      const key = `${object}\n${path}`;
      if (path === undefined || this.#noise.get(key) === "presence") continue;
      this.#noise.set(key, expected === undefined || found === undefined ? "presence" : "value");
    }
  }

  stateOf(snapshot: Snapshot): State {
    const others = snapshot.others.filter(({ kind }) => this.#isWritten(kind));
    return stateOf({ ...snapshot, others }, this.#patterns);
  }

  labelled(snapshot: Snapshot): Map<string, KubeObject> {
    return labelledChildren(snapshot, this.#patterns);
  }

  compare(check: CheckName, expected: Snapshot, found: Snapshot): Difference[] {
    const [wanted, actual] = withComparableClaims(check, expected, found);
    return differences(this.stateOf(wanted), this.stateOf(actual)).filter((difference) => {
      const { object, path } = difference;
      const noise = this.#noise.get(`${object}\n${path}`);
      const isOnBothSides = difference.expected !== undefined && difference.found !== undefined;
      return !(noise === "presence" || (noise && isOnBothSides) || this.isExempt(check, object, path));
    });
  }

  holdsNoise(object: string): boolean {
    return [...this.#noise.keys()].some((key) => key.startsWith(`${object}\n`));
  }

  isExempt(check: CheckName, object: string, path?: string): boolean {
    const [kind, name = ""] = object.split(" ");
    return this.#exemptions.some(
      (exemption) =>
        (exemption.checks?.some((each) => each === check || (each === "history" && check === "recovery")) ?? true) &&
        (exemption.kind ?? kind) === kind &&
        new RegExp(`^${wildcard(exemption.name ?? "*")}$`).test(name) &&
        (!exemption.field || new RegExp(`^${wildcard(exemption.field)}($|[.[])`).test(path ?? "\n")),
    );
  }
}

/** Kubernetes keeps a removed pod's claims, so those depend on the way by which a state was reached. */
function withComparableClaims(check: CheckName, expected: Snapshot, found: Snapshot): [Snapshot, Snapshot] {
  const areKept = !expected.resource && expected.claims.length > 0;
  if (!areKept && !["history", "recovery", "neighbours"].includes(check)) return [expected, found];
  const shared = (one: Snapshot, other: Snapshot): Snapshot => ({
    ...one,
    claims: one.claims.filter((claim) => !areKept && other.claims.some((each) => labelOf(each) === labelOf(claim))),
  });
  return [shared(expected, found), shared(found, expected)];
}

export function differences(expected: State, found: State): Difference[] {
  return [...new Set([...expected.keys(), ...found.keys()])].flatMap((object): Difference[] => {
    const [wanted, actual] = [expected.get(object), found.get(object)];
    if (!wanted || !actual) return [{ object, expected: wanted && "exists", found: actual && "exists" }];
    return [...new Set([...wanted.keys(), ...actual.keys()])]
      .filter((path) => wanted.get(path) !== actual.get(path))
      .map((path) => ({ object, path, expected: wanted.get(path), found: actual.get(path) }));
  });
}

export function formatDiff(all: readonly Difference[]): string {
  // What a resource's status says mostly follows from the rest.
  const sorted = all.toSorted((a, b) => Number(isStatus(a)) - Number(isStatus(b)));
  const lines = sorted.slice(0, MOST_SHOWN).flatMap(({ object, path, expected, found }, index) => {
    if (path === undefined) return [`${expected ? "-" : "+"} ${object}`];
    const line = (sign: string, value?: string): string[] =>
      value === undefined ? [] : [`${sign}   ${path && `${path}: `}${shown(value)}`];
    const heading = sorted[index - 1]?.object === object ? [] : [`  ${object}`];
    return [...heading, ...line("-", expected), ...line("+", found)];
  });
  const more = all.length - MOST_SHOWN;
  return [...lines, ...(more > 0 ? [`  and ${more} more`] : [])].join("\n");
}

/** The first of the differences, in words. */
export function gistOf(all: readonly Difference[]): string {
  const { object, path, expected } = all.find((each) => !isStatus(each)) ?? (all[0] as Difference);
  if (path === undefined) return `${object} is ${expected ? "missing" : "left over"}`;
  return `${object === "outside" ? "the outside state" : object} differs${path && ` at ${path}`}`;
}

/** The same for two runs that went wrong in the same way. */
export function signatureOf(all: readonly Difference[]): string {
  const telling = all.some((each) => !isStatus(each)) ? all.filter((each) => !isStatus(each)) : all;
  const places = telling.map(({ object, path }) =>
    path === undefined || object === "outside" ? object.split(" ")[0] : `${object.split(" ")[0]} ${path}`,
  );
  return [...new Set(places)].sort().join("\n");
}

function isStatus({ path }: Difference): boolean {
  return path?.startsWith("status.") ?? false;
}

function shown(value: string): string {
  if (value.startsWith(HIDDEN)) return "(a secret value)";
  return value.length > LONGEST_VALUE ? `${value.slice(0, LONGEST_VALUE)}…` : value;
}

function wildcard(pattern: string): string {
  return pattern.replace(/[^\w*]/g, "\\$&").replaceAll("*", ".*");
}

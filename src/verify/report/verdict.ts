import type { CheckName } from "../options.ts";
import { type Difference, formatDiff, gistOf, signatureOf } from "../state/compare.ts";

interface Details {
  /** The check whose rule is broken, if every scenario is held to that rule. */
  readonly check?: CheckName;
  readonly diff?: string;
  /** The same for two runs that went wrong in the same way. The summary by default. */
  readonly signature?: string;
  readonly isWarning?: boolean;
}

/** A check did not hold in one run. It becomes a finding if it happens again. */
export class Violation extends Error {
  readonly check: CheckName | undefined;
  readonly diff: string;
  readonly signature: string;
  readonly isWarning: boolean;
  steps: readonly string[] = [];

  constructor(summary: string, { check, diff = "", signature = summary, isWarning = false }: Details = {}) {
    super(summary);
    this.check = check;
    this.diff = diff;
    this.signature = signature;
    this.isWarning = isWarning;
  }

  /** `situation` starts the summary: "After a crash". `said` is the error that the operator ends with. */
  static of(situation: string, differences: readonly Difference[], said?: string): Violation {
    const details = {
      diff: [formatDiff(differences), said ? `The operator says: ${said}` : []].flat().join("\n\n"),
      signature: signatureOf(differences),
    };
    return new Violation(`${situation}, ${gistOf(differences)}.`, details);
  }
}

/** The scenario cannot be run, or says nothing about the operator. */
export class Skip extends Error {}

/** The API server, a refinement or a webhook refused the spec. */
export class Refused extends Skip {}

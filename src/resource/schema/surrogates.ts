// Without the u flag, JavaScript sees an emoji as two characters, and RE2 sees one. A "wide" element, such as . or
// [^a], matches either half. That makes no difference unless the pattern counts wide elements, or lets two of them
// share one emoji.
import type { AST } from "@eslint-community/regexpp";

/** Whether a match may start or end with a wide element that must match, and whether it may have no such need. */
interface Edges {
  readonly first: boolean;
  readonly last: boolean;
  readonly skippable: boolean;
}

const NARROW: Edges = { first: false, last: false, skippable: false };
const EMPTY: Edges = { first: false, last: false, skippable: true };
const WIDE: Edges = { first: true, last: true, skippable: false };

export function assertSameOnAstral(pattern: AST.Pattern, fail: (why: string) => never): void {
  const differs = ({ raw }: AST.Node): never =>
    fail(`counts an emoji as two characters at ${raw}, where the API server counts one. Add the u flag.`);

  function isWide(node: AST.Node): boolean {
    switch (node.type) {
      case "Character":
        return node.value >= 0xd800 && node.value <= 0xdfff && differs(node.parent);
      case "CharacterClassRange":
        return node.min.value <= 0xdfff && node.max.value >= 0xd800 && differs(node);
      case "CharacterSet":
        return node.kind === "any" || node.negate;
      case "CharacterClass":
        return node.elements.map(isWide).includes(true) !== node.negate;
      default:
        return false;
    }
  }

  function ofElement(node: AST.Element): Edges {
    if (node.type === "Assertion") return EMPTY;
    if (node.type === "Group" || node.type === "CapturingGroup") return ofAlternatives(node.alternatives);
    if (node.type !== "Quantifier") return isWide(node) ? (isAtOpenEnd(node) ? WIDE : differs(node)) : NARROW;
    if (isWide(node.element))
      return node.min > 1 || Number.isFinite(node.max) ? differs(node) : node.min ? WIDE : EMPTY;
    const inner = ofElement(node.element);
    if (node.min > 1 && inner.first && inner.last) differs(node);
    return { ...inner, skippable: inner.skippable || node.min === 0 };
  }

  function ofSequence({ elements }: AST.Alternative): Edges {
    return elements.reduce((before: Edges, node): Edges => {
      const next = ofElement(node);
      if (before.last && next.first) differs(node);
      return {
        first: before.first || (before.skippable && next.first),
        last: next.last || (next.skippable && before.last),
        skippable: before.skippable && next.skippable,
      };
    }, EMPTY);
  }

  function ofAlternatives(alternatives: AST.Alternative[]): Edges {
    const all = alternatives.map(ofSequence);
    const any = (edge: keyof Edges): boolean => all.some((edges) => edges[edge]);
    return { first: any("first"), last: any("last"), skippable: any("skippable") };
  }

  ofAlternatives(pattern.alternatives);
}

/** At an end of the pattern with no anchor, as in /^[^-]/, the other half of an emoji is simply left over. */
function isAtOpenEnd(node: AST.Element): boolean {
  const { parent } = node;
  if (parent.type !== "Alternative" || parent.parent.type !== "Pattern") return false;
  return parent.elements[0] === node || parent.elements.at(-1) === node;
}

// Catches the commonest reasons why the API server refuses a CEL rule, so that the author hears of them from
// `defineResource` and not at install time. The API server has the last word: a rule that this parser cannot read is
// left to it. `trimtab build` runs these checks and then leaves this file out of the bundle (see `cli/project/lean.ts`).
import { type ASTNode, Environment } from "@marcbachmann/cel-js";
import { celName, isVisibleToCel } from "./cel.ts";
import { resolvePath } from "./json-path.ts";
import { fieldPath, isImplicitField, type Rule, refuse, type Structural } from "./structural.ts";

interface Place {
  readonly schema: Structural;
  readonly path: string;
}

/** What a part of a rule can see. */
interface Scope {
  /** The schema of each variable, if it is known. */
  readonly variables: ReadonlyMap<string, Place | undefined>;
  /** The lists and records that the loops around it walk, outermost first. */
  readonly loops: readonly Place[];
}

/** One mention of a field in a rule, and the least that it costs each time it is evaluated. */
interface Use {
  readonly place: Place;
  readonly loops: readonly Place[];
  readonly cost: number;
}

// The API server takes whatever has no bound to be as large as a request.
const REQUEST_BYTES = 3 * 1024 * 1024;
const COST_LIMIT = 10_000_000;
const BYTES_PER_COST = 10;
const LOOPS = ["all", "exists", "exists_one", "map", "filter"];
const CHEAP_METHODS = ["size", "startsWith", "endsWith"];
const CHEAP_FUNCTIONS = [
  "has",
  "size",
  "type",
  "bool",
  "double",
  "duration",
  "dyn",
  "int",
  "string",
  "timestamp",
  "uint",
];

const cel = /* @__PURE__ */ new Environment({ unlistedVariablesAreDyn: true, enableOptionalTypes: true });

/** `within` holds the lists and records around `schema`, outermost first. */
export function checkRules(schema: Structural, path = "", within: readonly Place[] = []): void {
  for (const rule of schema["x-kubernetes-validations"] ?? []) {
    checkForm(rule, { schema, path });
    const tree = parsed(rule.rule);
    if (!tree) continue;
    if (mentionsOldSelf(tree)) checkItemsHaveKeys(path, within);
    checkCost(rule.rule, usesIn(tree, rule.rule, { schema, path }), { schema, path }, within);
  }
  for (const [name, field] of Object.entries(schema.properties ?? {})) checkRules(field, fieldPath(path, name), within);
  const entry = entryOf({ schema, path });
  if (entry) checkRules(entry.schema, entry.path, [...within, { schema, path }]);
}

function checkForm({ rule, message, fieldPath: blame }: Rule, { schema, path }: Place): void {
  if (!rule.trim()) refuse(path, "a rule is empty.");
  const shown = (message || rule).trim();
  if (!shown || /[\n\r]/.test(shown)) {
    refuse(path, `the rule ${JSON.stringify(rule)} needs a message of one line.`);
  }
  if (!isVisibleToCel(schema))
    refuse(path, "CEL cannot see a value of unknown type. Give it a type, or use .refine().");
  if (blame) resolvePath(schema, blame, `${path || "the root"}, fieldPath`);
}

function parsed(rule: string): ASTNode | undefined {
  try {
    return cel.parse(rule).ast;
  } catch {
    return undefined;
  }
}

function operandsOf(node: ASTNode): ASTNode[] {
  if (node.op === "value" || node.op === "id") return [];
  return [node.args].flat(2).filter((operand) => typeof operand !== "string");
}

function mentionsOldSelf(node: ASTNode): boolean {
  return node.op === "id" ? node.args === "oldSelf" : operandsOf(node).some(mentionsOldSelf);
}

function checkItemsHaveKeys(path: string, within: readonly Place[]): void {
  const unkeyed = within.find((list) => list.schema.items && list.schema["x-kubernetes-list-type"] !== "map");
  if (unkeyed)
    refuse(path, `immutable() and oldSelf need to know which old item is which. Make ${unkeyed.path} a listMap().`);
}

/** The fields that a rule reads. Refuses one that the schema does not have. */
function usesIn(tree: ASTNode, rule: string, self: Place): Use[] {
  const uses: Use[] = [];

  /** Returns the field that the node names, if it names one. `costOf` says what the surrounding code does with it. */
  function visit(node: ASTNode, scope: Scope, costOf: (schema: Structural) => number): Place | undefined {
    const steps: string[] = [];
    let root = node;
    for (; root.op === "." || root.op === ".?"; root = root.args[0]) steps.unshift(root.args[1]);
    if (root.op !== "id") return void visitOperands(root, scope, costOf === constant ? constant : scan);
    const variable = scope.variables.get(root.args);
    const place = variable && follow(variable, steps, rule);
    if (place) uses.push({ place, loops: scope.loops, cost: costOf(place.schema) });
    return place;
  }

  function visitOperands(node: ASTNode, scope: Scope, costOf: (schema: Structural) => number): void {
    switch (node.op) {
      case "rcall":
        visitMethod(...node.args, scope);
        break;
      case "call":
        for (const operand of node.args[1])
          visit(operand, scope, CHEAP_FUNCTIONS.includes(node.args[0]) ? constant : scan);
        break;
      // A comparison stops at the end of the shorter side, so it is counted once, and not at all against a literal.
      case "==":
      case "!=":
        visit(node.args[0], scope, node.args[1].op === "value" || node.args[1].op === "list" ? constant : scan);
        visit(node.args[1], scope, constant);
        break;
      case "in":
      case "[]":
      case "[?]":
        visit(node.args[0], scope, constant);
        visit(node.args[1], scope, scan);
        break;
      default:
        for (const operand of operandsOf(node)) visit(operand, scope, costOf);
    }
  }

  function visitMethod(method: string, receiver: ASTNode, operands: readonly ASTNode[], scope: Scope): void {
    const [first] = operands;
    if (!LOOPS.includes(method) || first?.op !== "id") {
      visit(receiver, scope, method === "matches" ? matching(first) : CHEAP_METHODS.includes(method) ? constant : scan);
      for (const operand of operands) visit(operand, scope, scan);
      return;
    }
    const over = visit(receiver, scope, (schema) => 3 * sizeOf(schema));
    const variables = new Map(scope.variables).set(first.args, over?.schema.items && entryOf(over));
    // In `all(index, item, ...)` the first variable is not the item. A `map` with three operands has a filter instead.
    const second = operands.length === 3 && method !== "map" ? operands[1] : undefined;
    if (second?.op === "id") variables.set(first.args, undefined).set(second.args, undefined);
    const inner = { variables, loops: over ? [...scope.loops, over] : scope.loops };
    for (const operand of operands.slice(1)) visit(operand, inner, scan);
  }

  visit(tree, { variables: new Map(["self", "oldSelf"].map((name) => [name, self])), loops: [] }, scan);
  return uses;
}

function constant(): number {
  return 1;
}

function scan(schema: Structural): number {
  return 1 + sizeOf(schema) / BYTES_PER_COST;
}

function matching(pattern: ASTNode | undefined): (schema: Structural) => number {
  const length = pattern?.op === "value" ? String(pattern.args).length : 0;
  return (schema) => 1 + (sizeOf(schema) / BYTES_PER_COST) * Math.max(1, length / 4);
}

/** Adds up a low estimate of the cost, so that a rule which the API server would take is not refused. */
function checkCost(rule: string, uses: readonly Use[], self: Place, within: readonly Place[]): void {
  const bounded = within.every(({ schema }) => boundOf(schema) !== undefined);
  const runs = bounded ? timesOver(within) : REQUEST_BYTES / (smallestJson(self.schema) + 1);
  let total = 0;
  for (const { place, loops, cost } of uses) {
    total += runs * timesOver(loops) * cost;
    if (total > COST_LIMIT) refuseCost(rule, self, [...within, ...loops, place]);
  }
}

function refuseCost(rule: string, self: Place, involved: readonly Place[]): never {
  const sized = involved.filter(({ schema }) => sizeOf(schema) > 1);
  const unbounded = sized.filter(({ schema }) => boundOf(schema) === undefined);
  const paths = [...new Set((unbounded.length > 0 ? unbounded : sized).map(({ path }) => path))].join(" and ");
  const wayOut =
    unbounded.length > 0 ? `Bound ${paths} with .max(), or a record with maxEntries()` : `Lower the bounds of ${paths}`;
  return refuse(self.path, `the rule ${JSON.stringify(rule)} could cost more than the API server allows. ${wayOut}.`);
}

function follow(start: Place, steps: readonly string[], rule: string): Place | undefined {
  let place = start;
  for (const step of steps) {
    const { properties } = place.schema;
    // The root also has apiVersion, kind and metadata.
    if (!properties || (place.path === "" && step !== "spec" && step !== "status")) return undefined;
    if (isImplicitField(place.schema, step)) return undefined;
    const found = Object.entries(properties).find(([name]) => name === step || celName(name) === step);
    if (!found) {
      refuse(
        start.path,
        `the rule ${JSON.stringify(rule)} reads "${step}", which is none of ${Object.keys(properties).join(", ")}.`,
      );
    }
    place = { schema: found[1], path: fieldPath(place.path, found[0]) };
  }
  return place;
}

function entryOf({ schema, path }: Place): Place | undefined {
  const entry = schema.items ?? schema.additionalProperties;
  return entry && { schema: entry, path: `${path}[*]` };
}

function timesOver(lists: readonly Place[]): number {
  return lists.reduce((product, { schema }) => product * sizeOf(schema), 1);
}

function boundOf(schema: Structural): number | undefined {
  return schema.maxItems ?? schema.maxProperties ?? schema.maxLength;
}

/** Entries of a list or record, or bytes of a string. */
function sizeOf(schema: Structural): number {
  if (schema.items) return schema.maxItems ?? REQUEST_BYTES / (smallestJson(schema.items) + 1);
  if (schema.additionalProperties)
    return schema.maxProperties ?? REQUEST_BYTES / (smallestJson(schema.additionalProperties) + 6);
  const isText = schema.type === "string" || schema["x-kubernetes-int-or-string"];
  if (!isText || schema.enum || schema.format?.startsWith("date")) return 0;
  return schema.maxLength === undefined ? REQUEST_BYTES : 4 * schema.maxLength;
}

function smallestJson({ type, required = [], properties = {} }: Structural): number {
  if (type === "boolean") return 4;
  if (type !== "object") return type === "string" || type === "array" ? 2 : 1;
  return required.reduce((bytes, name) => bytes + name.length + 4 + smallestJson(properties[name] ?? {}), 2);
}

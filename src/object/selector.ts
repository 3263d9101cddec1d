import { UsageError } from "../base/errors.ts";
import { isObject } from "../base/json.ts";

type Labels = Readonly<Record<string, string>>;

interface Expression {
  readonly key: string;
  readonly operator: string;
  readonly values?: readonly string[];
}

/** Labels that must all match, a Kubernetes `LabelSelector`, or kubectl's text (`"app=web,tier in (a,b)"`). */
export type LabelSelector =
  string | Labels | { readonly matchLabels?: Labels; readonly matchExpressions?: readonly Expression[] };

export interface Requirement {
  readonly key: string;
  readonly operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
  readonly values: readonly string[];
}

const LABEL_NAME = /^[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$/;
const LABEL_PREFIX = /^(?!.*(\.[-.]|-\.))[a-z0-9]([-a-z0-9.]{0,251}[a-z0-9])?$/;
const OPERATORS: readonly string[] = ["In", "NotIn", "Exists", "DoesNotExist"];

/** Keys and values are checked, so that no text can turn into selector syntax. */
export function requirementsOf(selector: LabelSelector | undefined): Requirement[] {
  if (selector === undefined) return [];
  if (typeof selector === "string") return selector.trim() ? clausesOf(selector).map(parseClause) : [];
  if (!isObject(selector)) throw new UsageError("A label selector and its matchLabels must be objects.");
  return Object.entries(selector).flatMap(([key, value]): Requirement[] => {
    if (key === "matchExpressions" && typeof value !== "string") return expressionsIn(value ?? []).map(checked);
    if (key === "matchLabels" && typeof value !== "string") return requirementsOf((value ?? {}) as Labels);
    return [checked({ key, operator: "In", values: [value as string] })];
  });
}

export function matchesLabels(requirements: readonly Requirement[], labels: Labels = {}): boolean {
  return requirements.every(({ key, operator, values }) => {
    const present = Object.hasOwn(labels, key);
    if (operator === "Exists" || operator === "DoesNotExist") return present === (operator === "Exists");
    return (present && values.includes(labels[key] as string)) === (operator === "In");
  });
}

export function formatSelector(requirements: readonly Requirement[]): string {
  return requirements
    .map(({ key, operator, values }) => {
      if (operator === "Exists") return key;
      if (operator === "DoesNotExist") return `!${key}`;
      if (values.length === 1) return `${key}${operator === "In" ? "=" : "!="}${values[0]}`;
      return `${key} ${operator.toLowerCase()} (${values.join(",")})`;
    })
    .join(",");
}

/** Whether only one label value meets it, so that an index can answer. */
export function isExact({ operator, values }: Requirement): boolean {
  return operator === "In" && values.length === 1;
}

/** A selector can come from a stored object, whose schema may not have checked it. */
function expressionsIn(list: unknown): Expression[] {
  const isExpression = (each: unknown): boolean =>
    isObject(each) &&
    typeof each.key === "string" &&
    typeof each.operator === "string" &&
    Array.isArray(each.values ?? []);
  if (Array.isArray(list) && list.every(isExpression)) return list;
  throw new UsageError("A label selector's matchExpressions must be a list of { key, operator, values }.");
}

function clausesOf(text: string): string[] {
  const clauses = [""];
  let inSet = false;
  for (const character of text) {
    if (character === "(" || character === ")") inSet = character === "(";
    if (character === "," && !inSet) clauses.push("");
    else clauses[clauses.length - 1] += character;
  }
  return clauses.map((clause) => clause.trim());
}

function parseClause(clause: string): Requirement {
  const [, negated, key = "", rest = ""] = /^(!\s*)?([^\s!=()<>]*)\s*(.*)$/s.exec(clause) ?? [];
  if (rest === "") return checked({ key, operator: negated ? "DoesNotExist" : "Exists" });
  const equality = /^(!=|==?)\s*(.*)$/s.exec(rest);
  const set = /^(in|notin)\s*\((.*)\)$/s.exec(rest);
  const [, sign, operand = ""] = equality ?? set ?? [];
  if (negated || !sign) {
    throw new UsageError(
      `"${clause}" is not a label selector. Write key=value, key!=value, key in (a,b), key or !key.`,
    );
  }
  const values = set ? operand.split(",").map((value) => value.trim()) : [operand];
  return checked({ key, operator: sign === "!=" || sign === "notin" ? "NotIn" : "In", values });
}

function checked({ key, operator, values: given }: Expression): Requirement {
  const values = given ?? [];
  const slash = key.indexOf("/");
  if (!LABEL_NAME.test(key.slice(slash + 1)) || (slash >= 0 && !LABEL_PREFIX.test(key.slice(0, slash)))) {
    throw new UsageError(`The label selector's key "${key}" is not a valid label key.`);
  }
  for (const value of values) {
    if (typeof value === "string" && (value === "" || LABEL_NAME.test(value))) continue;
    throw new UsageError(
      `The label selector's value ${JSON.stringify(value)} for "${key}" is not a valid label value.`,
    );
  }
  if (!OPERATORS.includes(operator)) {
    throw new UsageError(`The label selector's operator "${operator}" is none of ${OPERATORS.join(", ")}.`);
  }
  if (operator.endsWith("In") !== values.length > 0) {
    throw new UsageError(`In a label selector, "${key}" ${operator} takes ${values.length ? "no" : "some"} values.`);
  }
  return { key, operator: operator as Requirement["operator"], values };
}

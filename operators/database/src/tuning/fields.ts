// The fields of a Database that tune its server.
import { intOrString, listSet, maxEntries, rule, z } from "trimtab";
import * as k8s from "trimtab/kinds";
import { MANAGED, UNSAFE_EXTENSIONS } from "./managed.ts";

/** The most that RDS gives either engine. */
export const MOST_STORAGE_GB = 65_536;
const LEAST_MEMORY = { postgres: "256Mi", mysql: "512Mi" } as const;
const ENGINES = ["postgres", "mysql"] as const;

interface Rule {
  readonly rule: string;
  readonly message: string;
  readonly messageExpression?: string;
}

/** Refuses a list or map in which `test` holds for an `each`, and names the first. */
function noneOf(collection: string, test: string, problem: string, unless?: string): Rule {
  return {
    rule: `${unless ? `${unless} || ` : ""}!${collection}.exists(each, ${test})`,
    message: `an entry ${problem}`,
    messageExpression: `'%s ${problem}'.format([${collection}.filter(each, ${test})[0]])`,
  };
}

const parameters = rule(
  maxEntries(z.record(z.string(), intOrString()), 100),
  noneOf("self", "!each.matches('^[A-Za-z][A-Za-z0-9_.-]{0,99}$')", "is not the name of a parameter"),
);

const extensions = rule(
  listSet(
    z
      .array(
        z
          .string()
          .max(63)
          .regex(/^[a-z0-9_][a-z0-9_-]*$/, 'A name looks like "pg_trgm"'),
      )
      .max(50),
  ),
  noneOf("self", `each.matches('${UNSAFE_EXTENSIONS}')`, "is refused, as it reaches beyond the database"),
);

export const tuningFields = {
  parameters: parameters
    .optional()
    .describe(
      'In the cluster: the engine\'s settings, by name. Quote fractions and booleans, as in "1.1" and "on". A change is applied live, or by an orderly restart.',
    ),
  resources: rule(k8s.resourceRequirements(), { rule: "!has(self.claims)", message: "cannot have claims" })
    .optional()
    .describe("In the cluster: each server's CPU and memory, in place of those of instanceSize."),
  extensions: extensions
    .optional()
    .describe("PostgreSQL extensions to create in the database. One that leaves the list is not dropped."),
};

/** The limit if there is one, and otherwise the request. */
function hasMemory(least: string): string {
  const isGiven = (kind: string): string => `has(self.resources.${kind}) && 'memory' in self.resources.${kind}`;
  const isEnough = (kind: string): string => {
    const amount = `self.resources.${kind}['memory']`;
    return `(type(${amount}) == int ? quantity('0').add(int(${amount})) : quantity(${amount})).compareTo(quantity('${least}')) >= 0`;
  };
  return `(${isGiven("limits")} ? ${isEnough("limits")} : !(${isGiven("requests")}) || ${isEnough("requests")})`;
}

export const NOT_ON_RDS = {
  parameters: "On RDS, put spec.parameters into a DB parameter group, and name that in spec.rds.parameterGroup",
  resources: "On RDS, set spec.instanceSize in place of spec.resources",
} as const;

/** For the whole spec. */
export const tuningRules: readonly Rule[] = [
  ...ENGINES.flatMap((engine) => [
    noneOf(
      "self.parameters",
      `each.lowerAscii().replace('-', '_').matches("${MANAGED[engine]}")`,
      "cannot be in spec.parameters, as the operator relies on it",
      `self.engine != '${engine}' || !has(self.parameters)`,
    ),
    {
      rule: `self.engine != '${engine}' || !has(self.resources) || ${hasMemory(LEAST_MEMORY[engine])}`,
      message: `spec.resources must give ${engine} at least ${LEAST_MEMORY[engine]} of memory`,
    },
  ]),
  {
    rule: "self.engine == 'postgres' || !has(self.extensions) || size(self.extensions) == 0",
    message: "spec.extensions is only for PostgreSQL",
  },
  ...Object.entries(NOT_ON_RDS).map(([field, message]) => ({
    rule: `!has(self.provider) || self.provider != 'aws-rds' || !has(self.${field})`,
    message,
  })),
];

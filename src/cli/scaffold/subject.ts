// The kind that a `create` command is about, and the names that it has in files and code.
import { runInNewContext } from "node:vm";
import { UsageError } from "../../base/errors.ts";
import { toYaml } from "../../base/yaml/write.ts";
import type { Kind } from "../../object/kind.ts";
import { checkApproval, checkIdentity, kindFromNames } from "../../resource/kind-names.ts";
import { findBuiltIn } from "./built-in.ts";
import { readPackageFile } from "./package-file.ts";
import { exists, type Plan } from "./plan.ts";
import { optionsOf, propertiesOf, stringOf } from "./source-edits.ts";
import type { Values } from "./templates.ts";

export interface KindOptions {
  readonly group?: string;
  readonly version: string;
  readonly kind: string;
  readonly plural?: string;
  readonly namespaced?: boolean;
}

export interface Subject {
  readonly kind: Kind;
  /** `new` has no file yet, and `ours` has one. */
  readonly origin: "new" | "ours" | "builtIn";
  /** The version at the top of its definition, unless that cannot be read. */
  readonly hub?: string;
  /** `CronTab` is in `src/cron-tab.ts`. */
  readonly file: string;
  /** What code calls the kind. */
  readonly type: string;
  /** `cronTab`, to begin other names with. */
  readonly prefix: string;
  readonly values: Values;
}

/** Names that the templates need for other things, beside JavaScript's own. */
const TAKEN = ["ConfigMap", "InputOf", "ObjectOf", "Result", "Operator", "TerminalError"];

/** A kind of this project's own group, whether or not it is defined yet. */
export function ownKind(plan: Plan, options: KindOptions): Subject {
  const { version, plural, group: given = "" } = options;
  const domain = readPackageFile(plan).trimtab?.domain ?? "";
  const { file, type } = namesInCode(options.kind);
  const path = `src/${file}.ts`;
  const text = /^\w+$/.test(options.kind) && exists(path) ? plan.read(path) : "";
  const defined = propertiesOf(text, optionsOf(text, "defineResource"));
  // A kind that came from a CRD may be outside the project's domain.
  const isWhole = `.${given}`.endsWith(`.${domain}`) || given === stringOf(defined?.get("group"));
  const group = (isWhole ? [given] : [given, domain]).filter(Boolean).join(".");
  const scope = options.namespaced === false ? "Cluster" : "Namespaced";
  const kind = kindFromNames({ group, version, kind: options.kind, plural, scope });
  checkIdentity(kind);
  if (!text.includes("defineResource(")) {
    checkApproval(group);
    return newKind(plan, kind);
  }

  const [theirGroup = group, theirKind = kind.kind] = ["group", "kind"].map((key) => stringOf(defined?.get(key)));
  if (theirGroup !== group || theirKind !== kind.kind) {
    throw new UsageError(`${path} defines ${theirKind} in ${theirGroup}, not ${kind.kind} in ${group}. Check --group.`);
  }
  return subjectOf(plan, {
    kind: { ...kind, scope: stringOf(defined?.get("scope")) === "Cluster" ? "Cluster" : "Namespaced" },
    origin: "ours",
    hub: stringOf(defined?.get("version")),
    file,
    type,
  });
}

export function newKind(plan: Plan, kind: Kind): Subject {
  return subjectOf(plan, { kind, origin: "new", ...namesInCode(kind.kind) });
}

function namesInCode(kind: string): Pick<Subject, "file" | "type"> {
  const isTaken = TAKEN.includes(kind) || runInNewContext("(name) => name in globalThis")(kind);
  return {
    file: kind === "Operator" ? "operator-resource" : wordsOf(kind).join("-"),
    type: isTaken ? `${kind}Resource` : kind,
  };
}

/** A kind that this project defines, or else a built-in one. `--group batch --kind CronJob` can mean either. */
export function existingKind(plan: Plan, options: KindOptions): Subject {
  const [type, kind] = findBuiltIn(options.group ?? "", options.kind) ?? [];
  if (type && kind && !isDefinedHere(plan, options)) {
    if (kind.version !== options.version) throw new UsageError(`${kind.kind} needs --version ${kind.version}.`);
    return subjectOf(plan, { kind, origin: "builtIn", file: wordsOf(type).join("-"), type });
  }
  const subject = ownKind(plan, options);
  if (subject.origin === "ours") return subject;
  throw new UsageError(
    `${options.kind} is no built-in kind to watch in the group "${options.group ?? ""}", and src/${subject.file}.ts does not define it. ` +
      "Define it with `trimtab create api`, or get another party's kind with `trimtab import`.",
  );
}

function isDefinedHere(plan: Plan, options: KindOptions): boolean {
  try {
    return ownKind(plan, options).origin === "ours";
  } catch (error) {
    // The project has no such group, or its kind of this name is in another.
    if (error instanceof UsageError) return false;
    throw error;
  }
}

function subjectOf(plan: Plan, subject: Omit<Subject, "prefix" | "values">): Subject {
  const { kind, origin, file, type } = subject;
  const [first = ""] = wordsOf(kind.kind);
  const prefix = first + kind.kind.slice(first.length);
  const builtIn = origin === "builtIn";
  const domain = readPackageFile(plan).trimtab?.domain ?? "";
  const values = {
    Kind: kind.kind,
    yamlKind: toYaml(kind.kind).trim(),
    Type: type,
    kind: prefix,
    file,
    group: kind.group,
    version: kind.version,
    plural: kind.plural,
    namespaced: kind.scope === "Namespaced",
    clusterScoped: kind.scope === "Cluster",
    builtIn,
    ours: !builtIn,
    module: builtIn ? "trimtab/kinds" : `./${file}.ts`,
    builtIns: [...new Set(["ConfigMap", ...(builtIn ? [type] : [])])]
      .sort((a, b) => a.localeCompare(b, "en"))
      .join(", "),
    primary: builtIn ? "watched" : type,
    label: `${/^[-a-z0-9.]+$/.test(domain) ? domain : "example.com"}/managed`,
  };
  return { ...subject, prefix, values };
}

/** `HTTPRoute` is `http` and `route`. */
function wordsOf(kind: string): string[] {
  return kind.split(/(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])/).map((word) => word.toLowerCase());
}

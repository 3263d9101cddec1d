// Which resources to plan.
import { UsageError } from "../../base/errors.ts";
import { type Kind, resourceName } from "../../object/kind.ts";
import { matchesLabels, requirementsOf } from "../../object/selector.ts";
import type { OperatorDefinition } from "../../operator/definition.ts";
import type { PassOptions } from "../../plan/passes.ts";
import { isResource } from "../../resource/resource.ts";

export interface Choice {
  readonly target?: string;
  readonly namespace?: string;
  readonly selector?: string;
}

/** One resource is looked for in the context's namespace, as kubectl does. Otherwise every namespace counts. */
export function chooser(
  { controllers }: OperatorDefinition,
  { target, namespace: given, selector }: Choice,
  contextNamespace: string,
): PassOptions["isChosen"] {
  const [word, name, ...rest] = target?.split("/") ?? [];
  if (word === "" || name === "" || rest.length > 0)
    throw new UsageError(`Write KIND or KIND/NAME, and not "${target}".`);
  const all = controllers.map(({ kind }) => kind);
  const kinds = all.filter((kind) => !word || namesOf(kind).includes(word.toLowerCase())).map(resourceName);
  if (word && kinds.length === 0) {
    const known = [...new Set(all.map(({ kind }) => kind))].join(", ");
    throw new UsageError(`This operator reconciles no "${word}". Its kinds are: ${known}.`);
  }
  const labels = requirementsOf(selector);
  const namespace = given ?? (name && contextNamespace);
  return (kind, { metadata }) =>
    kinds.includes(resourceName(kind)) &&
    (!name || metadata.name === name) &&
    (!namespace || metadata.namespace === namespace || (kind.scope === "Cluster" && word !== undefined)) &&
    matchesLabels(labels, metadata.labels);
}

function namesOf(kind: Kind): string[] {
  const short = isResource(kind) ? kind["~definition"].shortNames : [];
  return [kind.kind.toLowerCase(), kind.plural, ...short].flatMap((name) => [name, `${name}.${kind.group}`]);
}

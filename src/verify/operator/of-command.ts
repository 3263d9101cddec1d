// The facts that a command and its CRDs give.
import { isDeepStrictEqual } from "node:util";
import { UsageError } from "../../base/errors.ts";
import { valueAt } from "../../base/json.ts";
import type { Scope } from "../../object/kind.ts";
import { propertyOf, type Structural } from "../../resource/schema/structural.ts";
import type { Crd } from "../inputs/crds.ts";
import { zodOf } from "../inputs/open-api.ts";
import type { OperatorCommand, VerifyOptions } from "../options.ts";
import { assertReadyFields } from "../state/readiness.ts";
import { buildEnvironment } from "./command-environment.ts";
import { startCommand } from "./command-process.ts";
import type { Installation, OperatorFacts, Reconciled } from "./facts.ts";
import { grant, readRights } from "./rights.ts";

export async function factsOfCommand(
  { command, rbac }: OperatorCommand,
  crds: readonly Crd[],
  { args = [], env, bundle, deps, ready }: VerifyOptions,
): Promise<OperatorFacts> {
  if (typeof command !== "string" || command.trim() === "")
    throw new UsageError("Give the result of defineOperator, or the command that starts the operator.");
  if (bundle !== undefined || deps !== undefined) throw new UsageError("A command takes neither `bundle` nor `deps`.");
  if (crds.length === 0) throw new UsageError("Give the operator's CRDs too, as in --crds config/crd.");
  const rights = await readRights(rbac);
  const reconciled = crds.flatMap(versionsOf);
  assertReadyFields(
    ready,
    reconciled.flatMap(({ schema }) => schema ?? []),
  );
  const kinds = reconciled.map(({ kind }) => kind);
  return {
    name: crds[0]?.spec.group as string,
    ownCrds: [],
    reconciled,
    written: [],
    required: [],
    reachesEverywhere: false,
    isTrimtab: false,
    async install(cluster): Promise<Installation> {
      const { token, remove } = await grant(cluster, rights);
      const { folder } = cluster.handle;
      const setting = { command, args, env: { ...(await buildEnvironment()), ...env }, token, folder, kinds };
      return { start: (place) => startCommand(setting, place), remove };
    },
  };
}

/** The stored version first. No conversion is served, so another counts only if it needs none. */
function versionsOf({ spec: { group, names, scope, versions } }: Crd): Reconciled[] {
  const schemaOf = (version: unknown): Structural => valueAt(version, ["schema", "openAPIV3Schema"]) ?? {};
  const stored = schemaOf(versions.find(({ storage }) => storage));
  return versions
    .filter((version) => version.served && isDeepStrictEqual(schemaOf(version), stored))
    .sort((a, b) => Number(b.storage) - Number(a.storage))
    .map(({ name: version }) => ({
      kind: {
        ...{ apiVersion: `${group}/${version}`, group, version },
        ...{ kind: names.kind, plural: names.plural, scope: scope as Scope },
      },
      schema: stored,
      specSchema: (example) => zodOf(propertyOf(stored, "spec") ?? {}, example),
    }));
}

// The operator's finalizers, and the objects that carry them.

import type { Backend } from "../../client/backend.ts";
import type { Client } from "../../client/client.ts";
import { ApiError, hasCode } from "../../client/errors.ts";
import { identityOf } from "../../controller/identity.ts";
import { hasPauseFinalizer } from "../../controller/pause/marks.ts";
import { type Kind, resourceName } from "../../object/kind.ts";
import type { KubeObject } from "../../object/metadata.ts";
import type { OperatorDefinition } from "../../operator/definition.ts";
import { type Located, listMetadata } from "./objects.ts";

/** Whether or not each controller needs one now: an earlier version may have added it. */
function finalizersOn(operator: OperatorDefinition, kind: Kind): string[] {
  return operator.controllers
    .filter((controller) => resourceName(controller.kind) === resourceName(kind))
    .map((controller) => identityOf(operator.name, controller).finalizer);
}

/** Only the operator lets such a resource go. */
export function awaitsOperator(operator: OperatorDefinition, resource: Located): boolean {
  return hasPauseFinalizer(resource.object) || awaitsCleanup(operator, resource);
}

function awaitsCleanup(operator: OperatorDefinition, { kind, object }: Located): boolean {
  return finalizersOn(operator, kind).some((name) => object.metadata.finalizers?.includes(name));
}

/** Objects of kinds that the operator reconciles and does not define, with a finalizer of its on them. */
export async function heldForeignObjects(backend: Backend, operator: OperatorDefinition): Promise<Located[]> {
  const kinds = new Map(operator.controllers.map(({ kind }) => [resourceName(kind), kind]));
  for (const resource of operator.resources) kinds.delete(resourceName(resource));
  const found = await Promise.all(
    [...kinds.values()].map(async (kind) => {
      const objects = await listMetadata(backend, kind).catch((error) => {
        if (error instanceof ApiError && error.kindMissing) return [];
        throw error;
      });
      return objects.map((object) => ({ kind, object }));
    }),
  );
  return found.flat().filter((located) => awaitsCleanup(operator, located));
}

/** Takes the operator's finalizers off, and no others. */
export async function release(client: Client, operator: OperatorDefinition, { kind, object }: Located): Promise<void> {
  const ours = finalizersOn(operator, kind);
  for (let current: KubeObject | undefined = object; current; current = await client.get(kind, object)) {
    const { resourceVersion, finalizers = [] } = current.metadata;
    try {
      const metadata = { resourceVersion, finalizers: finalizers.filter((name) => !ours.includes(name)) };
      return void (await client.patch(kind, current, { metadata }));
    } catch (error) {
      if (!hasCode(error, 404, 409)) throw error;
    }
  }
}

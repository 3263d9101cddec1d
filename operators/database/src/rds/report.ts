// What an observed instance means for its Database. Pure.
import type { DBInstance } from "@aws-sdk/client-rds";
import type { Database } from "../database.ts";
import type { Instance, Note, Verdict } from "../provider.ts";
import { changesFor, type MasterPassword, underWay } from "./changes.ts";
import { holdsDataOf, type Identity, INSTANCE_ANNOTATION, TAGS, tagOf } from "./identity.ts";
import { whyNotApplied } from "./parameter-group.ts";
import { stateOf, statusText } from "./states.ts";
import { versionRefusal } from "./versions.ts";

export function awaited(pending: Note): Instance {
  return { pending, highlyAvailable: { holds: false, ...pending } };
}

export function refused(note: Note): Instance {
  return { ...awaited(note), refused: note };
}

export function notAllowed({ metadata }: Database): Note {
  const message = `Namespace ${metadata.namespace} may not use RDS: the operator's --rds-namespaces does not list it.`;
  return { reason: "ProviderNotAllowed", message };
}

export function recordedIdOf({ metadata }: Database): string | undefined {
  return metadata.annotations?.[INSTANCE_ANNOTATION];
}

/** Why this instance must be left as it is, though it has the Database's identifier. */
export function whyNotOurs(instance: DBInstance, { id, owner }: Identity, database: Database): Note | undefined {
  if (tagOf(instance, "owner") !== owner) {
    const message = `RDS instance ${id} lacks the tag ${TAGS.owner}=${owner}, so it is left alone.`;
    return { reason: "InstanceNotOurs", message };
  }
  if (holdsDataOf(instance, database)) return undefined;
  const message = `RDS instance ${id} was left by a Database with another engine or databaseName. Use those, or another name.`;
  return { reason: "InstanceMismatch", message };
}

/** Why no instance may be made, when there is none. */
export function whyNotCreate({ id }: Identity, database: Database): Note | undefined {
  const recorded = recordedIdOf(database);
  if (recorded === undefined) return undefined;
  const cause =
    recorded === id
      ? `RDS instance ${id} is gone, or in another region or account.`
      : `This Database had RDS instance ${recorded}, but its namespace, name and --rds-installation-id now give ${id}.`;
  const way = `To go on from a backup, set spec.restoreFrom, then remove the annotation ${INSTANCE_ANNOTATION}.`;
  return { reason: "InstanceGone", message: `${cause} No empty one is made in its place. ${way}` };
}

/** Without `password`, the master password is taken to be right. */
export function reportOn(instance: DBInstance, { spec }: Database, ca: string, password?: MasterPassword): Instance {
  const state = stateOf(instance);
  const { Address: host, Port: port } = instance.Endpoint ?? {};
  const endpoint = host && port ? { host, port } : undefined;
  const open = [...underWay(spec, instance), ...changesFor(spec, instance, password).map(({ name }) => name)];
  const usable = state.serves && endpoint && !open.includes("password");
  const status = { reason: "InstanceNotReady", message: statusText(instance) };
  const modifying = { reason: "Modifying", message: `${statusText(instance)} Still to change: ${open.join(", ")}.` };
  const growing = state.modifies === "storage" && open.includes("storage");
  const stuck = state.remedy && !growing;
  return {
    endpoint: endpoint && { ...endpoint, ca },
    route: usable ? async () => ({ ...endpoint, tls: { servername: endpoint.host, ca } }) : undefined,
    pending:
      (state.serves || growing) && open.length > 0
        ? modifying
        : usable && state.settled
          ? whyNotApplied(spec, instance)
          : status,
    refused: stuck
      ? { reason: "InstanceUnusable", message: `${statusText(instance)} ${state.remedy}` }
      : versionRefusal(spec, instance.EngineVersion),
    highlyAvailable: availabilityOf(instance),
    restored: tagOf(instance, "restoredFrom") !== undefined,
  };
}

function availabilityOf(instance: DBInstance): Verdict {
  if (!instance.MultiAZ) return { holds: false, reason: "SingleZone", message: "The instance has no standby." };
  if (!stateOf(instance).serves) return { holds: false, reason: "InstanceNotReady", message: statusText(instance) };
  return { holds: true, reason: "MultiAZ", message: "RDS keeps a standby in another zone." };
}

import type { DBInstance } from "@aws-sdk/client-rds";
import { Secret } from "trimtab/kinds";
import { adminSecretOf } from "../names.ts";
import type { BackupState, Instance, Note, Provider, Run } from "../provider.ts";
import { apiFor } from "./api.ts";
import type { MasterPassword } from "./changes.ts";
import { create } from "./create.ts";
import { advanceDeletion, outcomeOf } from "./deletion.ts";
import { identityOf, stampOf, tagOf } from "./identity.ts";
import { modifier } from "./modify.ts";
import { reportWindow } from "./point-in-time.ts";
import { notAllowed, recordedIdOf, refused, reportOn, whyNotOurs } from "./report.ts";
import { recordInstance, type Session } from "./session.ts";
import type { Settings } from "./settings.ts";
import { keepSnapshots } from "./snapshots.ts";
import { stateOf } from "./states.ts";
import { supportReporter } from "./support-calendar.ts";

const NO_INSTANCE = { holds: false, reason: "NoBackupYet", message: "This Database has no RDS instance." };
const TLS_REFUSED = {
  reason: "TlsRefused",
  message: "Remove spec.tls. On RDS, AWS issues the certificate, and spec.rds.parameterGroup can refuse plaintext.",
};

/** Without `settings`, every Database is refused. */
export function rdsProvider(settings: Settings | undefined): Provider {
  const apiUnder = settings && apiFor(settings);
  const modify = modifier();
  const reportSupport = supportReporter();
  /** Saves the later calls of a run from asking again what `ensure` saw. */
  const seen = new WeakMap<Run["ctx"], DBInstance | undefined>();

  function open(run: Run): Session | undefined {
    const { metadata } = run.database;
    if (!apiUnder || !settings.namespaces.includes(metadata.namespace)) return undefined;
    return { ...run, settings, identity: identityOf(settings.installation, metadata), api: apiUnder(run.ctx.signal) };
  }

  async function ownInstance({ database, ctx, identity, api }: Session): Promise<DBInstance | undefined> {
    const instance = seen.has(ctx) ? seen.get(ctx) : await api.instance(identity.id);
    return instance && !whyNotOurs(instance, identity, database) ? instance : undefined;
  }

  return {
    async observe(run): Promise<Instance | undefined> {
      const session = open(run);
      const instance = await session?.api.instance(session.identity.id);
      if (!session || !instance || whyNotOurs(instance, session.identity, run.database)) return undefined;
      return reportOn(instance, run.database, session.settings.ca);
    },

    async ensure(run, password): Promise<Instance> {
      const session = open(run);
      if (!session) return refused(notAllowed(run.database));
      const instance = await session.api.instance(session.identity.id);
      seen.set(run.ctx, instance);
      const misplaced = run.database.spec.tls && TLS_REFUSED;
      if (!instance) return misplaced ? refused(misplaced) : create(session, await stamped(run, password));
      const objection = whyNotOurs(instance, session.identity, run.database);
      if (objection) return refused(objection);
      // One that an earlier Database of this name is taking with it was never this one's.
      if (!stateOf(instance).leaving) await recordInstance(session);
      await reportSupport(session, instance);
      const modified = await modify(session, instance, await stamped(run, password));
      return misplaced ? { ...modified, refused: modified.refused ?? misplaced } : modified;
    },

    async backUp(run, ready): Promise<BackupState> {
      const session = open(run);
      try {
        const instance = session && (await ownInstance(session));
        if (session) await reportWindow(session, instance);
        return instance ? await keepSnapshots(session, instance, ready) : NO_INSTANCE;
      } catch (error) {
        return { holds: false, reason: "BackupFailed", message: (error as Error).message };
      }
    },

    async restore(run): Promise<Note | undefined> {
      const session = open(run);
      if (!session) return notAllowed(run.database);
      const instance = await ownInstance(session);
      if (instance && tagOf(instance, "restoredFrom") !== undefined) return undefined;
      const message = `RDS restores only into a new instance, and ${session.identity.id} was not made from a backup. Remove spec.restoreFrom, or use a new Database.`;
      return { reason: "RestoreRefused", message };
    },

    async delete(run): Promise<Note | "kept" | "gone"> {
      if (run.ctx.orphaning || run.database.spec.deletionPolicy === "Retain") return "kept";
      const session = open(run);
      if (!session && recordedIdOf(run.database) === undefined) return "gone";
      return outcomeOf(run, async () =>
        session ? advanceDeletion(session) : { do: "stall", note: notAllowed(run.database) },
      );
    },
  };
}

async function stamped({ database, ctx }: Run, text: string): Promise<MasterPassword> {
  const secret = await ctx.get(Secret, adminSecretOf(database));
  if (!secret) throw new Error(`Secret ${adminSecretOf(database)} has gone, so its password is not sent to RDS.`);
  return { text, stamp: stampOf(text, secret.metadata.uid) };
}

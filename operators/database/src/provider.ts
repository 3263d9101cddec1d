import type { Address, Context, metadataOnly } from "trimtab";
import type {
  ConfigMap,
  Deployment,
  Job,
  Namespace,
  PersistentVolume,
  PersistentVolumeClaim,
  Pod,
  PodDisruptionBudget,
  Secret,
  Service,
  StatefulSet,
} from "trimtab/kinds";
import type { Database } from "./database.ts";

export type Ctx = Context<
  typeof Database,
  {
    owns:
      | typeof StatefulSet
      | typeof Deployment
      | typeof Service
      | typeof ConfigMap
      | typeof Secret
      | typeof PodDisruptionBudget
      | typeof Job;
    reads: ReturnType<typeof metadataOnly<typeof Namespace>>;
    writes: typeof Database | typeof Pod | typeof PersistentVolumeClaim | typeof PersistentVolume;
  }
>;

/** One reconcile or clean-up of one Database. */
export interface Run {
  readonly database: Database;
  readonly ctx: Ctx;
  readonly findings?: Findings;
}

/** What a reconcile notes for the metrics, as the status does not hold it. What it did not get to see is absent. */
export interface Findings {
  serves?: boolean;
  /** Whether `storageUsed` is from this run. */
  measured?: boolean;
  /** `limit` is that of each user. */
  connections?: {
    readonly slots: number;
    readonly open: number;
    readonly limit: number;
    readonly users: readonly { readonly name: string; readonly open: number }[];
  };
  certificateExpires?: Date;
}

/** The reason and message of a condition. */
export interface Note {
  readonly reason: string;
  readonly message: string;
}

export interface Verdict extends Note {
  readonly holds: boolean;
}

/** The way from the operator to the server that takes writes. */
export interface Route extends Address {
  /** Present when the server must prove its name. */
  readonly tls?: { readonly servername: string; readonly ca?: string };
}

/** What clients connect to. */
export interface Endpoint extends Address {
  /** Present when there is a host for reads, on the same port. */
  readonly readHost?: string;
  /** Present when clients are to use TLS: the authorities that sign the server's certificate, as PEM. */
  readonly ca?: string;
  /** The URLs that do not ask for TLS all the same. */
  readonly plainUrls?: readonly ("url" | "jdbcUrl" | "nodeUrl")[];
}

/** A database server, as observed. */
export interface Instance {
  /** Present once it is known. */
  readonly endpoint?: Endpoint;
  /** Present while the server takes writes. */
  readonly route?: () => Promise<Route>;
  /** Why it does not match the spec yet. Always present while `route` is not. */
  readonly pending?: Note;
  /** What it will never do unless a person acts. The server may well be running. */
  readonly refused?: Note;
  readonly highlyAvailable: Verdict;
  /** Whether it was made from `restoreFrom`. Present only if that is the one way for a backup to get into it. */
  readonly restored?: boolean;
}

export interface BackupState extends Verdict {
  /** The newest backup that is known to be complete. */
  readonly newest?: { readonly time: string; readonly location: string };
}

/**
 * Where Databases run. Each call is safe to repeat, at any point and with the status lost, and returns without waiting
 * for the work that it starts. `password` is the one of `ADMIN_USER`, and is stored before any call sees it.
 */
export interface Provider {
  /** Changes nothing. Undefined when there is no server. */
  observe(run: Run): Promise<Instance | undefined>;
  /** Makes or changes the server. It applies each child that is to stay, as the others are pruned, Jobs and Deployments aside. */
  ensure(run: Run, password: string): Promise<Instance>;
  /** Starts a backup if one is due and `ready`, drops expired ones, and asks for the next run. */
  backUp(run: Run, ready: boolean): Promise<BackupState>;
  /** Loads `restoreFrom` into the database, which exists and which nobody has used. Returns what it waits for. */
  restore(run: Run): Promise<Note | undefined>;
  /** Carries out `deletionPolicy`. Returns what it waits for, or whether anything that needs the password is left. */
  delete(run: Run): Promise<Note | "kept" | "gone">;
}

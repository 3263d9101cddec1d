import { createReadStream } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { USERS } from "./credentials.ts";

/** One request, as the API server recorded it. */
export interface AuditEntry {
  /** Such as `admin`, or `system:serviceaccount:NAMESPACE:NAME`. */
  readonly user: string;
  readonly userAgent: string;
  /** As in RBAC: a server-side apply is a `patch`. */
  readonly verb: string;
  /** Empty for the core group. */
  readonly group: string;
  /** The plural, such as `deployments`. */
  readonly resource: string;
  readonly subresource?: string;
  readonly namespace?: string;
  readonly name?: string;
  /** The path and query. */
  readonly uri: string;
  /** The HTTP status. */
  readonly code: number;
  readonly receivedAt: Date;
  /** For a watch, when its stream began. */
  readonly answeredAt: Date;
}

interface AuditEvent {
  readonly auditID: string;
  readonly stage: "RequestReceived" | "ResponseStarted" | "ResponseComplete" | "Panic";
  readonly verb: string;
  readonly requestURI: string;
  readonly user: { readonly username: string };
  readonly impersonatedUser?: { readonly username: string };
  readonly userAgent?: string;
  readonly objectRef?: Pick<AuditEntry, "resource" | "subresource" | "namespace" | "name"> & { apiGroup?: string };
  readonly responseStatus?: { readonly code: number };
  readonly requestReceivedTimestamp: string;
  readonly stageTimestamp: string;
}

export const AUDIT_POLICY = {
  apiVersion: "audit.k8s.io/v1",
  kind: "Policy",
  rules: [
    { level: "None", nonResourceURLs: ["*"] },
    { level: "None", users: ["system:apiserver"] },
    {
      level: "None",
      users: [USERS.controllerManager, USERS.scheduler, USERS.node, USERS.simulated],
      verbs: ["get", "list", "watch"],
    },
    { level: "Metadata" },
  ],
};

// A request that is open for longer is stuck, or died with its API server: its caller has had no answer.
const ANSWER_WAIT_MS = 2000;

/** Reads the API server's audit file, each byte once. */
export class AuditLog {
  readonly #path: string;
  readonly #entries: AuditEntry[] = [];
  /** When each request without an answer was received. */
  readonly #unanswered = new Map<string, number>();
  #offset = 0;
  #reading: Promise<void> = Promise.resolve();

  constructor(path: string) {
    this.#path = path;
  }

  /** A caller can have its answer before that is logged, but never before its request is: so wait for those. */
  async entries(): Promise<AuditEntry[]> {
    await this.#catchUp();
    for (const [id, receivedAt] of [...this.#unanswered]) {
      while (this.#unanswered.has(id) && Date.now() < receivedAt + ANSWER_WAIT_MS) {
        await sleep(5);
        await this.#catchUp();
      }
    }
    return [...this.#entries];
  }

  #catchUp(): Promise<void> {
    this.#reading = this.#reading.then(() => this.#readNewLines());
    return this.#reading;
  }

  async #readNewLines(): Promise<void> {
    let partial = "";
    for await (const chunk of createReadStream(this.#path, { start: this.#offset, encoding: "utf8" })) {
      const lines = (partial + chunk).split("\n");
      partial = lines.pop() ?? "";
      for (const line of lines) {
        this.#offset += Buffer.byteLength(line) + 1;
        this.#record(JSON.parse(line));
      }
    }
  }

  #record(event: AuditEvent): void {
    if (event.stage === "RequestReceived") {
      this.#unanswered.set(event.auditID, Date.parse(event.requestReceivedTimestamp));
    } else if (this.#unanswered.delete(event.auditID) && event.objectRef) {
      const { apiGroup = "", resource, subresource, namespace, name } = event.objectRef;
      this.#entries.push({
        user: (event.impersonatedUser ?? event.user).username,
        userAgent: event.userAgent ?? "",
        verb: event.verb,
        group: apiGroup,
        resource,
        subresource,
        namespace,
        name,
        uri: event.requestURI,
        code: event.responseStatus?.code ?? 0,
        receivedAt: new Date(event.requestReceivedTimestamp),
        answeredAt: new Date(event.stageTimestamp),
      });
    }
  }
}

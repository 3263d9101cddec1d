import { type DeepReadonly, z } from "trimtab";

const switchover = z.object({
  request: z.string().describe("The value of the annotation db.example.com/switchover."),
  since: z.iso.datetime().describe("When the operator first saw it."),
  state: z.enum(["Waiting", "UnderWay", "Done", "Refused"]).describe("What has come of it."),
  target: z.string().optional().describe("The pod that was picked to take over."),
  reason: z.string().describe("The reason of the condition SwitchedOver."),
  message: z.string().describe("The message of that condition."),
});

export const replication = z.object({
  state: z
    .enum(["Creating", "Serving", "Electing", "Promoting"])
    .describe("What the operator is doing about the primary."),
  since: z.iso.datetime().describe("When that state began."),
  members: z.int().describe("How many pods take part."),
  pod: z.string().optional().describe("The pod that was last chosen as primary."),
  timeline: z.int().describe("The PostgreSQL timeline that it was given, or 0 if none is known."),
  synchronous: z.boolean().describe("Whether a standby has every acknowledged commit, and so may take over."),
  catchUpTo: z.string().optional().describe("The WAL position that a standby must reach before that is so."),
  silentSince: z.iso.datetime().optional().describe("When the primary stopped answering."),
  forced: z
    .boolean()
    .optional()
    .describe("Whether the primary may lack acknowledged commits, so that other data is set aside."),
  surplus: z.array(z.string()).optional().describe("Former standbys whose claims are to be deleted."),
  systemId: z.string().optional().describe("PostgreSQL's identifier of the data."),
  version: z.string().optional().describe("The version that the data was last run with."),
  restarting: z.boolean().optional().describe("Whether the operator has itself restarted the primary."),
  switchover: switchover.optional().describe("The switchover that the annotation asks for."),
  pastSwitchovers: z.array(z.string()).optional().describe("The last requests with an id, which are not repeated."),
  switchovers: z.int().optional().describe("How many switchovers have been made."),
  failovers: z.int().optional().describe("How many times a primary has been lost and replaced."),
  lastFailover: z.iso.datetime().optional().describe("When the last of those ended."),
});

export type Switchover = DeepReadonly<z.infer<typeof switchover>>;
export type Replication = DeepReadonly<z.infer<typeof replication>>;

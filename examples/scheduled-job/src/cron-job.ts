import { defineResource, z } from "trimtab";
import { dnsLabel, jobTemplateSpec } from "trimtab/kinds";

const settings = z.object({
  jobTemplate: jobTemplateSpec().describe("The Job to create for each run."),
  startingDeadlineSeconds: z.int().min(0).optional().describe("A run that is later than this is skipped."),
  concurrencyPolicy: z
    .enum(["Allow", "Forbid", "Replace"])
    .default("Allow")
    .describe("Whether a run starts beside an unfinished Job, waits for it, or deletes it."),
  suspend: z.boolean().default(false).describe("Starts no more runs. Jobs that have started go on."),
  successfulJobsHistoryLimit: z.int32().min(0).optional().describe("How many Jobs to keep of those that succeeded."),
  failedJobsHistoryLimit: z.int32().min(0).optional().describe("How many Jobs to keep of those that failed."),
});

// Both patterns allow the same fields, so that every schedule can be converted.
const line = z.string().regex(/^[\w*,/?-]{1,200}( +[\w*,/?-]{1,200}){4}$/);
const field = z
  .string()
  .regex(/^[\w*,/?-]{1,200}$/)
  .default("*");
const fields = z.object({ minute: field, hour: field, dayOfMonth: field, month: field, dayOfWeek: field });

export const CronJob = defineResource({
  group: "batch.example.com",
  version: "v1",
  kind: "CronJob",
  nameSchema: dnsLabel().max(52), // A Job's name adds the time, and may have 63 characters.
  spec: settings.extend({ schedule: line.describe("Five cron fields, in UTC.") }),
  status: z.object({
    active: z.array(z.string()).describe("The names of the unfinished Jobs."),
    lastScheduleTime: z.iso.datetime().describe("When the latest run that started was due."),
  }),
  columns: { Suspend: ".spec.suspend", Last: ".status.lastScheduleTime" },
  versions: {
    v2: {
      spec: settings.extend({ schedule: fields.describe("When to run, in UTC.") }),
      toHub({ spec }) {
        const { minute, hour, dayOfMonth, month, dayOfWeek } = spec.schedule;
        return { spec: { ...spec, schedule: [minute, hour, dayOfMonth, month, dayOfWeek].join(" ") } };
      },
      fromHub({ spec }) {
        const [minute, hour, dayOfMonth, month, dayOfWeek] = spec.schedule.split(/ +/);
        return { spec: { ...spec, schedule: { minute, hour, dayOfMonth, month, dayOfWeek } } };
      },
    },
  },
});

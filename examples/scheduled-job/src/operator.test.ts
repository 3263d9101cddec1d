import { Job } from "trimtab/kinds";
import { checkRoundTrips, inMemory } from "trimtab/testing";
import { expect, test } from "vitest";
import { CronJob } from "./cron-job.ts";
import { cronJobs, cronJobWebhook } from "./operator.ts";

const jobTemplate = {
  metadata: { labels: { team: "sales" } },
  spec: { template: { spec: { restartPolicy: "Never", containers: [{ name: "report", image: "busybox:1.37" }] } } },
};

/** An hourly CronJob, created at 08:30. */
async function given(spec = {}) {
  const { client, clock, reconcile } = inMemory(cronJobs, undefined, { webhooks: [cronJobWebhook] });
  clock.set("2025-01-01T08:30:00Z");
  await client.create(CronJob, { metadata: { name: "a" }, spec: { schedule: "0 * * * *", jobTemplate, ...spec } });
  const timeOf = (job) => job.metadata.annotations["batch.example.com/due-at"].slice(11, 16);
  return {
    client,
    async at(time) {
      clock.set(`2025-01-01T${time}Z`);
      const result = await reconcile("a");
      return { ...result, runs: (await client.list(Job)).map(timeOf) };
    },
    async finish(time, type = "Complete") {
      const job = (await client.list(Job)).find((job) => timeOf(job) === time);
      await client.patch(Job, job, { status: { conditions: [{ type, status: "True" }] } }, { subresource: "status" });
    },
  };
}

test("starts each run when it is due, once, from the template", async () => {
  const { client, at } = await given();
  expect(await at("08:59:59")).toMatchObject({ runs: [], nextRunInMs: 1000 });
  const { resource, nextRunInMs } = await at("09:00:00");
  const [job] = await client.list(Job);
  expect(job).toMatchObject(jobTemplate);
  expect(resource.status).toMatchObject({ active: [job.metadata.name], lastScheduleTime: "2025-01-01T09:00:00.000Z" });
  expect(nextRunInMs).toBe(3_600_000);
  expect((await at("09:00:01")).writes).toEqual([]);
});

test("makes up for only the latest run after a suspension", async () => {
  const { client, at } = await given({ suspend: true });
  expect(await at("12:10:00")).toMatchObject({ outcome: "done", runs: [] });
  await client.patch(CronJob, "a", { spec: { suspend: false } });
  expect((await at("12:20:00")).runs).toEqual(["12:00"]);
});

test("skips a run that is past its deadline, and says so", async () => {
  const { at } = await given({ startingDeadlineSeconds: 60 });
  expect(await at("09:01:01")).toMatchObject({ reason: "MissedRun", runs: [] });
  expect(await at("10:01:00")).toMatchObject({ outcome: "done", runs: ["10:00"] });
});

test.for([
  { concurrencyPolicy: "Allow", during: ["09:00", "10:00"] },
  { concurrencyPolicy: "Forbid", during: ["09:00"] },
  { concurrencyPolicy: "Replace", during: ["10:00"] },
])("$concurrencyPolicy leaves $during when runs overlap", async ({ concurrencyPolicy, during }) => {
  const { at, finish } = await given({ concurrencyPolicy });
  await at("09:00:00");
  const { runs, resource } = await at("10:00:00");
  expect(runs).toEqual(during);
  expect(resource.status.active).toHaveLength(during.length);
  await finish(during[0]);
  expect((await at("10:05:00")).runs).toContain("10:00");
});

test("keeps the latest three successes and the latest failure by default", async () => {
  const { at, finish } = await given();
  for (const hour of [10, 11, 12, 13, 14, 15]) {
    await at(`${hour}:00:00`);
    await finish(`${hour}:00`, hour < 12 ? "Failed" : "Complete");
  }
  expect((await at("15:30:00")).runs).toEqual(["11:00", "13:00", "14:00", "15:00"]);
});

test("does not repeat a run that a crash kept out of the status, even with no history", async () => {
  const { client, at, finish } = await given({ successfulJobsHistoryLimit: 0 });
  await at("09:00:00");
  await client.patch(CronJob, "a", { status: { lastScheduleTime: null } }, { subresource: "status" });
  await finish("09:00");
  expect((await at("09:01:00")).runs).toEqual([]);
  expect((await at("09:02:00")).runs).toEqual([]);
});

test("leaves alone the Jobs that an earlier CronJob of its name orphaned", async () => {
  const { client, at } = await given({ concurrencyPolicy: "Replace" });
  const { spec } = (await at("09:00:00")).resource;
  await client.delete(CronJob, "a", { propagationPolicy: "Orphan" });
  await client.create(CronJob, { metadata: { name: "a" }, spec });
  expect(await at("10:00:00")).toMatchObject({ outcome: "done", runs: ["09:00", "10:00"] });
});

test.for(["61 * * * *", "0 0 30 2 *"])("refuses the schedule %s", async (schedule) => {
  const { at } = await given({ schedule });
  expect(await at("09:00:00")).toMatchObject({ outcome: "stalled", message: expect.stringContaining("spec.schedule") });
});

test("v1 and v2 convert without loss", () => {
  checkRoundTrips(CronJob, { runs: 20 });
});

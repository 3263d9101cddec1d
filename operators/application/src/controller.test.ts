import { Deployment, Ingress } from "trimtab/kinds";
import { inMemory } from "trimtab/testing";
import { expect, test } from "vitest";
import { Application } from "./application.ts";
import { applications } from "./controller.ts";

const up = { observedGeneration: 1, replicas: 2, updatedReplicas: 2, availableReplicas: 2 };
const overdue = [{ type: "Progressing", status: "False", reason: "ProgressDeadlineExceeded" }];

test.for([
  { name: "Pending with no pods", statuses: [{}], phase: "Pending", outcome: "waiting" },
  {
    name: "Pending while only some are up",
    statuses: [{ ...up, availableReplicas: 1 }],
    phase: "Pending",
    outcome: "waiting",
  },
  {
    name: "Pending while the status is of an older spec",
    statuses: [{ ...up, observedGeneration: 0 }],
    phase: "Pending",
    outcome: "waiting",
  },
  { name: "Running once all are up", statuses: [up], phase: "Running", outcome: "done" },
  {
    name: "Running, not ready, while old pods remain",
    statuses: [up, { replicas: 3 }],
    phase: "Running",
    outcome: "waiting",
  },
  {
    name: "Pending again when none is up",
    statuses: [up, { availableReplicas: 0 }],
    phase: "Pending",
    outcome: "waiting",
  },
  {
    name: "Failed past the deadline",
    statuses: [{ observedGeneration: 1, conditions: overdue }],
    phase: "Failed",
    outcome: "waiting",
  },
  {
    name: "not Failed for an older spec's deadline",
    statuses: [{ conditions: overdue }],
    phase: "Pending",
    outcome: "waiting",
  },
])("is $name", async ({ statuses, phase, outcome }) => {
  const { client, reconcile } = inMemory(applications);
  await client.create(Application, { metadata: { name: "web" }, spec: { image: "example:1", port: 80, replicas: 2 } });
  let report = await reconcile("web");
  for (const status of statuses) {
    await client.patch(Deployment, "web", { status }, { subresource: "status" });
    report = await reconcile("web");
  }
  expect(report).toMatchObject({ outcome, resource: { status: { phase } } });
});

test("removes the Ingress with its field, and then writes nothing", async () => {
  const { client, reconcile } = inMemory(applications);
  await client.create(Application, {
    metadata: { name: "web" },
    spec: { image: "example:1", port: 80, ingress: { host: "a.example.com" } },
  });
  await reconcile("web");
  expect(await client.list(Ingress)).toHaveLength(1);
  await client.patch(Application, "web", { spec: { ingress: null } });
  expect((await reconcile("web")).writes).toContain("delete Ingress default/web");
  expect((await reconcile("web")).writes).toEqual([]);
});

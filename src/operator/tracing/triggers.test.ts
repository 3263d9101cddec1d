import { expect, test } from "vitest";
import { triggerOf } from "./triggers.ts";

const metadata = { name: "desk", uid: "1", generation: 1 };
const done = { metadata, outcome: "done" };
const own = ["Lamp desk changed"];

test.for([
  { trigger: "start-up", last: undefined },
  { trigger: "start-up", last: undefined, causes: ["ConfigMap desk changed"] },
  { trigger: "created", last: undefined, causes: ["Lamp desk created"] },
  { trigger: "created", now: { uid: "2" }, causes: own },
  { trigger: "spec-changed", now: { generation: 2 }, causes: ["ConfigMap desk changed", ...own] },
  { trigger: "deleted", now: { generation: 2, deletionTimestamp: "now" }, causes: own },
  { trigger: "changed", causes: own },
  { trigger: "dependency-changed", causes: ["Lamp floor changed"], last: { ...done, outcome: "failed" } },
  { trigger: "source", causes: ["its source"] },
  { trigger: "retry", last: { ...done, outcome: "failed" } },
  { trigger: "retry", last: { ...done, outcome: "conflict" } },
  { trigger: "requeue", isRequeueDue: true, last: { ...done, outcome: "waiting" } },
  { trigger: "poll", last: { ...done, outcome: "waiting" } },
  { trigger: "resync" },
])("$trigger after $causes", ({ trigger, now, ...row }) => {
  const facts = { kind: "Lamp", metadata: { ...metadata, ...now }, causes: [], last: done, isRequeueDue: false };
  expect(triggerOf({ ...facts, ...row })).toBe(trigger);
});

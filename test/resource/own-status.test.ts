import { defineController, defineResource, openApi, TerminalError, z } from "trimtab";
import { eventually } from "trimtab/testing";
import { expect, test } from "vitest";
import { systemClock } from "../../src/base/clock.ts";
import { installCrds } from "../../src/testing/control-plane/crds.ts";
import { sharedCluster } from "../support/cluster.ts";
import { contract } from "../support/contract.ts";
import { reconciling } from "../support/reconciling.ts";

const time = z.iso.datetime({ offset: true });
const condition = z.object({
  type: z.string(),
  status: z.enum(["True", "False"]),
  reason: z.string().regex(/^[A-Za-z]+$/),
  message: z.string().min(1).max(20),
  lastProbeTime: time,
  severity: z.string().default("Info"),
});
const define = (kind: string, options: object) =>
  defineResource({
    group: "own-status.trimtab.test",
    version: "v1",
    kind,
    spec: z.object({ fail: z.boolean().optional() }),
    ...options,
  });
const Beacon = define("Beacon", {
  status: z.object({ conditions: z.array(condition), observedGeneration: z.string() }),
});
const Memo = define("Memo", {
  status: z.object({ read: z.boolean() }),
  statusSubresource: false,
  fields: z.object({
    attachment: openApi(z.looseObject({}), {
      "x-kubernetes-embedded-resource": true,
      "x-kubernetes-preserve-unknown-fields": undefined,
      properties: { text: { type: "string" } },
    }).optional(),
  }),
});
await installCrds((await sharedCluster()).client, [Beacon, Memo]);

contract("a status of the resource's own", (start) => {
  test("gets conditions and a generation that fit it, and then no more writes", async () => {
    const { client: inOwnNamespace, backend } = await start();
    const client = inOwnNamespace.with({ namespace: "default" });
    const controller = defineController(Beacon, {
      reconcile({ spec }) {
        if (spec.fail) throw new TerminalError("No2", "It went wrong, at some length.");
      },
    });
    await client.create(Beacon, { metadata: { name: "a" } });
    const loop = await reconciling(controller, backend, { clock: systemClock });
    const fields = { type: "Ready", lastProbeTime: expect.any(String), severity: "Info" };
    await loop.run("a");
    expect((await client.get(Beacon, "a")).status).toEqual({
      observedGeneration: "1",
      conditions: [{ ...fields, status: "True", reason: "Reconciled", message: expect.stringMatching(/./) }],
    });
    expect((await loop.run("a")).writes).toEqual([]);

    await client.patch(Beacon, "a", { spec: { fail: true } });
    await eventually(async () => (await loop.run("a")).outcome.type === "stalled");
    const { observedGeneration, conditions } = (await client.get(Beacon, "a")).status;
    expect(observedGeneration).toBe("2");
    expect(conditions[0]).toEqual({ ...fields, status: "False", reason: "Other", message: "No2: It went wrong, " });
    expect((await loop.run("a")).writes).toEqual([]);
  });

  test("is an ordinary field if it is no subresource, as other top-level fields are", async () => {
    const { client } = await start();
    const attachment = { apiVersion: "v1", kind: "Note", metadata: { name: "b" }, text: "c" };
    const created = await client.create(Memo, {
      metadata: { name: "a" },
      status: { read: false },
      attachment: { ...attachment, unknown: 1 },
    });
    expect([created.status, created.attachment]).toEqual([{ read: false }, attachment]);
    const patched = await client.patch(Memo, "a", { status: { read: true } });
    expect([patched.status, patched.metadata.generation]).toEqual([{ read: true }, 2]);
  });
});

test.for([
  ['cannot be Reconciling. Set status: "fields"', z.array(condition.extend({ type: z.literal("Ready") }))],
  ["its conditions have no reason", z.array(condition.omit({ reason: true }))],
  ["its conditions require owner", z.array(condition.extend({ owner: z.string() }))],
  ['have a type. Set status: "none"', z.record(z.string(), z.string())],
])("a controller is refused where Ready cannot be kept: %s", ([message, conditions]) => {
  expect(() => defineController(define("Odd", { status: z.object({ conditions }) }), { reconcile() {} })).toThrow(
    message,
  );
});

test("a controller leaves alone a status that is no subresource", () => {
  expect(defineController(Memo, { reconcile() {} })["~definition"].status).toBe("none");
  expect(() => defineController(Memo, { status: "fields", reconcile() {} })).toThrow("no status subresource");
});

import fc from "fast-check";
import jsonPatch from "fast-json-patch";
import { conditionOf, defineController, defineOperator, defineResource, defineWebhook, z } from "trimtab";
import { inMemory, memoryClient } from "trimtab/testing";
import { expect, test } from "vitest";
import { damaged, fuzzing } from "../../../test/support/fuzz.ts";
import { silentLogger } from "../../base/logger.ts";
import { ConfigMap } from "../../kinds/core.ts";
import { convertObject } from "../conversion/convert.ts";
import { hooksOf } from "./hooks.ts";
import { answerAdmissionReview } from "./review.ts";

const names = { group: "webhook.example.com", version: "v1" } as const;
const Bus = defineResource({
  ...names,
  kind: "Bus",
  spec: z.object({ stops: z.array(z.object({ name: z.string() })), seats: z.int().default(4) }),
});
const bus = (spec, metadata = {}) => ({
  apiVersion: Bus.apiVersion,
  kind: "Bus",
  metadata: { name: "a", ...metadata },
  spec,
});

async function ask(action, options, request, kind = Bus) {
  const [hook] = hooksOf(defineOperator({ name: "op", webhooks: [defineWebhook(kind, options)] })["~definition"]);
  const parts = { deps: Promise.resolve(), client: memoryClient(), log: silentLogger };
  const review = { request: { uid: "1", operation: request.oldObject ? "UPDATE" : "CREATE", ...request } };
  return (await answerAdmissionReview(action, hook, parts, review, new AbortController().signal)).response;
}

test("unknown fields stay with their list item when a default moves it", async () => {
  const object = bus({ stops: [{ name: "b", shelter: true }], livery: "red" });
  const { patch } = await ask(
    "mutate",
    { default: (draft) => void draft.spec.stops.unshift({ name: "a" }) },
    { object },
  );
  const patched = jsonPatch.applyPatch(structuredClone(object), JSON.parse(atob(patch))).newDocument;
  expect(patched.spec).toEqual({ stops: [{ name: "a" }, { name: "b", shelter: true }], livery: "red", seats: 4 });
});

test("a value of the wrong type in another version gets no patch, so that the API server still sees it", async () => {
  const Tram = defineResource({
    ...names,
    kind: "Tram",
    spec: z.object({ line: z.string(), seats: z.int().optional() }),
    versions: {
      v2: {
        spec: z.object({ line: z.object({ colour: z.string(), note: z.string().optional() }) }),
        toHub: ({ spec }) => ({ spec: { line: `${spec.line.colour}` } }),
        fromHub: ({ spec }) => ({ spec: { line: { colour: spec.line } } }),
      },
    },
  });
  const isPatched = async (line) => {
    const sent = { ...bus({ line }), apiVersion: `${names.group}/v2`, kind: "Tram" };
    const request = { object: convertObject(Tram, sent, Tram.apiVersion), requestKind: { version: "v2" } };
    const options = { default: (draft) => Object.assign(draft.spec, { seats: 40 }) };
    return "patch" in (await ask("mutate", options, request, Tram));
  };
  const lines = [{ colour: "red", note: "kept" }, { colour: 6 }, { colour: ["red"] }, "red"];
  expect(await Promise.all(lines.map(isPatched))).toEqual([true, false, false, false]);
});

test("a metadata-only update is neither defaulted nor validated", async () => {
  const options = { default: (draft) => void draft.spec.seats++, validate: (_, ctx) => ctx.deny("spec", "no") };
  const request = { oldObject: bus({ stops: [] }, { finalizers: ["a/b"] }), object: bus({ stops: [] }) };
  for (const action of ["mutate", "validate"])
    expect(await ask(action, options, request)).toEqual({ uid: "1", allowed: true, warnings: [] });
  expect(await ask("validate", options, { ...request, object: bus({ stops: [], seats: 1 }) })).toMatchObject({
    allowed: false,
  });
});

test("a function that throws or hangs follows the failure policy", async () => {
  const request = { object: bus({ stops: [] }) };
  const validate = () => Promise.reject(new Error("boom"));
  expect(await ask("validate", { validate }, request)).toMatchObject({ allowed: false, status: { code: 500 } });
  expect(await ask("validate", { validate, failurePolicy: "Ignore" }, request)).toMatchObject({ allowed: true });
  const hung = await ask("validate", { validate: () => new Promise(() => {}), timeout: "1s" }, request);
  expect(hung.status.message).toContain("timeout of 1s");
});

test("a review without its object is refused", async () => {
  await expect(ask("validate", {}, {})).rejects.toThrow("It has no object");
});

test("a resource with refinements gets a webhook only from an operator that serves some", () => {
  const spec = z.object({ lines: z.array(z.string().refine(Boolean)).optional() });
  const Tram = defineResource({ ...names, kind: "Tram", spec });
  const Van = defineResource({ ...names, kind: "Van", spec: z.object({ seats: z.int().min(1) }) });
  const served = (webhooks) =>
    hooksOf(defineOperator({ name: "op", resources: [Tram, Van], webhooks })["~definition"]).map(
      ({ kind }) => kind.kind,
    );
  expect(served([])).toEqual([]);
  expect(served([defineWebhook(Bus, {})])).toEqual(["Bus", "Tram"]);
});

test("a generation that could not be checked before its reconcile is checked again", async () => {
  let isDown = true;
  const webhook = defineWebhook(Bus, {
    validate(_, ctx) {
      if (isDown) throw new Error("the directory is down");
      ctx.deny("spec.seats", "too few");
    },
  });
  const { client, reconcile } = inMemory(defineController(Bus, { reconcile() {} }), undefined, { webhooks: [webhook] });
  await client.create(Bus, bus({ stops: [] }));
  expect(await reconcile("a")).toMatchObject({ outcome: "failed", reason: "AdmissionFailed" });
  isDown = false;
  expect(conditionOf((await reconcile("a")).resource, "Stalled")?.message).toBe("spec.seats: too few");
});

test("on another party's kind a rule about labels also holds against relabelling, but never against a finalizer", async () => {
  const webhook = defineWebhook(ConfigMap, {
    validate: ({ metadata }, ctx) => void (metadata.labels?.team ?? ctx.deny("metadata.labels.team", "Required")),
  });
  const [hook] = hooksOf(defineOperator({ name: "labels", webhooks: [webhook] })["~definition"]);
  const allows = async (from, to) => {
    const [oldObject, object] = [from, to].map((metadata) => ({
      apiVersion: "v1",
      kind: "ConfigMap",
      metadata: { name: "a", ...metadata },
    }));
    const review = { request: { uid: "1", operation: "UPDATE", object, oldObject } };
    const parts = { deps: Promise.resolve(), client: memoryClient(), log: silentLogger };
    return (await answerAdmissionReview("validate", hook, parts, review, new AbortController().signal)).response
      .allowed;
  };
  expect(await allows({ labels: { team: "a" } }, {})).toBe(false);
  expect(await allows({ finalizers: ["a/b"] }, {})).toBe(true);
  expect(await allows({ deletionTimestamp: "now" }, { deletionTimestamp: "now", annotations: { a: "b" } })).toBe(true);
});

test("a warning becomes one line, or the API server would drop it", async () => {
  const validate = (_, ctx) => ctx.warn("first\n\tsecond");
  expect((await ask("validate", { validate }, { object: bus({ stops: [] }) })).warnings).toEqual(["first second"]);
  const failing = { failurePolicy: "Ignore", validate: () => Promise.reject(new Error("a\nb")) };
  expect((await ask("validate", failing, { object: bus({ stops: [] }) })).warnings).toEqual([
    'The webhook "bus" failed: a b',
  ]);
});

test("a damaged review is refused with its cause or gets a verdict, and its patch applies", async () => {
  const object = bus({ stops: [{ name: "b", shelter: true }] }, { labels: { a: "b" } });
  const userInfo = { username: "a", groups: ["b"] };
  const whole = { uid: "1", operation: "UPDATE", dryRun: true, userInfo, object, oldObject: bus({ stops: [] }) };
  const webhook = defineWebhook(Bus, {
    default: (draft) => void draft.spec.stops.unshift({ name: "depot" }),
    validateUpdate: ({ spec }, old, ctx) => ctx.warn(`${spec.stops.length - old.spec.stops.length} more stops`),
  });
  const [hook] = hooksOf(defineOperator({ name: "op", webhooks: [webhook] })["~definition"]);
  const parts = { deps: Promise.resolve(), client: memoryClient(), log: silentLogger };
  const property = fc.asyncProperty(fc.constantFrom("mutate", "validate"), damaged(whole), async (action, request) => {
    const answering = answerAdmissionReview(action, hook, parts, { request }, new AbortController().signal);
    const { response, message } = await answering.catch((error) => error);
    if (!response) return void expect(message).toMatch(/^That is not an AdmissionReview\..* at request/s);
    expect(response.status?.code, response.status?.message).not.toBe(500);
    if (!response.patch) return;
    const patch = JSON.parse(Buffer.from(response.patch, "base64").toString());
    const { spec } = jsonPatch.applyPatch(structuredClone(request.object), patch, true, true, false).newDocument;
    expect(spec.stops[0]).toEqual({ name: "depot" });
  });
  await fc.assert(property, fuzzing(300));
});

test("an object whose metadata is null is a bad request, not the webhook's failure", async () => {
  const asking = ask("validate", {}, { object: { ...bus({ stops: [] }), metadata: null } });
  await expect(asking).rejects.toThrow("It has no metadata");
});

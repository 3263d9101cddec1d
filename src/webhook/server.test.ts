import { once } from "node:events";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { Agent, request } from "node:https";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { Registry } from "prom-client";
import { defineOperator, defineWebhook } from "trimtab";
import { ConfigMap } from "trimtab/kinds";
import { eventually } from "trimtab/testing";
import { expect, test, vi } from "vitest";
import { FakeClock } from "../../test/support/fake-clock.ts";
import { createAuthority, createServingCertificate } from "../base/certificates.ts";
import { systemClock } from "../base/clock.ts";
import { createLogger } from "../base/logger.ts";
import { parseFlags } from "../operator/flags.ts";
import { webhooksFor } from "../operator/webhooks.ts";
import { MemoryBackend } from "../testing/memory/memory-backend.ts";

const REVIEW = JSON.stringify({
  request: { uid: "1", operation: "CREATE", object: { metadata: {}, data: { a: `\\"${"[".repeat(300)}` } } },
});

async function issue() {
  const authority = await createAuthority({ name: "test", validForMs: 600_000 });
  return {
    ca: authority.cert,
    ...(await createServingCertificate(authority, { hosts: ["127.0.0.1"], validForMs: 600_000 })),
  };
}

async function serve(onTestFinished, clock = systemClock) {
  const folder = await mkdtemp(join(tmpdir(), "trimtab-webhook-"));
  onTestFinished(() => rm(folder, { recursive: true }));
  const mount = ({ cert, key }) =>
    Promise.all([writeFile(join(folder, "tls.crt"), cert), writeFile(join(folder, "tls.key"), key)]);
  const first = await issue();
  await mount(first);
  const logs = [];
  const backend = new MemoryBackend();
  const asked = [vi.spyOn(backend, "send"), vi.spyOn(backend, "watch")];
  const webhooks = webhooksFor(
    defineOperator({ name: "op", webhooks: [defineWebhook(ConfigMap, { validate() {} })] })["~definition"],
    {
      flags: parseFlags("op", undefined, [
        "--enable-webhooks",
        `--webhook-cert-dir=${folder}`,
        "--webhook-bind-address=127.0.0.1:0",
      ]),
      namespace: "op-system",
      inCluster: true,
      backend,
      deps: Promise.resolve(),
      registry: new Registry(),
      log: createLogger({ level: "info", format: "json", write: (line) => logs.push(JSON.parse(line)) }),
      clock,
    },
  );
  onTestFinished(() => webhooks.destroy());
  await webhooks.start(new AbortController().signal);
  const { port } = logs.find(({ msg }) => msg === "Serving webhooks");
  const post = async (body, options = {}) => {
    const headers = { connection: "keep-alive", ...options.headers };
    const sent = request({
      host: "127.0.0.1",
      port,
      method: "POST",
      path: "/validate-configmap",
      ca: first.ca,
      agent: false,
      ...options,
      headers,
    });
    const [response] = await once(sent.end(body), "response");
    const answer = `${response.statusCode} ${await text(response)}`;
    sent.on("error", () => {}).destroy();
    return answer;
  };
  return { post, mount, logs, asked, webhooks, port, ca: first.ca };
}

test("bad requests are refused, and the server lives on", async ({ onTestFinished }) => {
  const { post } = await serve(onTestFinished);
  const large = " ".repeat(7 * 2 ** 20 + 1);
  expect(await post("{")).toMatch("400 The request is not JSON");
  expect(await post("null")).toMatch("400 That is not an AdmissionReview");
  expect(await post("[".repeat(201))).toMatch("400 The request nests deeper than 200");
  expect(await post(large)).toMatch("413 The request is larger than 7 MiB");
  expect(await post(large, { headers: { "transfer-encoding": "chunked" } })).toMatch("413");
  expect(await post(REVIEW, { path: "/other" })).toMatch("404");
  expect(await post(undefined, { method: "GET" })).toMatch("405");
  expect(await post(REVIEW)).toMatch(/^200 .*"allowed":true/);
});

test("a mounted certificate is swapped twice, with a mismatched pair between", async ({ onTestFinished }) => {
  const { post, mount, logs, asked } = await serve(onTestFinished);
  const [second, third] = [await issue(), await issue()];
  await mount(second);
  await eventually(() => post(REVIEW, { ca: second.ca }));
  logs.length = 0;
  await mount({ cert: third.cert, key: second.key });
  await eventually(() => logs.some(({ msg }) => msg.includes("does not belong")));
  expect(await post(REVIEW, { ca: second.ca })).toMatch(/^200/);
  await mount(third);
  await eventually(() => post(REVIEW, { ca: third.ca }));
  await expect(post(REVIEW, { ca: second.ca })).rejects.toThrow(/certificate/);
  // An install with cert-manager has no RBAC for it.
  for (const method of asked) expect(method).not.toHaveBeenCalled();
});

test("a replica that stops answers on a kept connection, and only then ends it", async ({ onTestFinished }) => {
  const clock = new FakeClock();
  const { post, webhooks, port, ca } = await serve(onTestFinished, clock);
  const agent = new Agent({ keepAlive: true, ca });
  onTestFinished(() => agent.destroy());
  const postOnKept = async () => {
    const sent = request({ host: "127.0.0.1", port, method: "POST", path: "/validate-configmap", agent });
    const [response] = await once(sent.end(REVIEW), "response");
    await text(response);
    return [response.statusCode, response.headers.connection, sent.reusedSocket];
  };
  expect(await postOnKept()).toEqual([200, "keep-alive", false]);

  const stopped = webhooks.stop();
  expect(await postOnKept()).toEqual([200, "close", true]);
  await clock.advance(2000);
  await stopped;
  await expect(post(REVIEW)).rejects.toThrow("ECONNREFUSED");
});

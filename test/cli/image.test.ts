// The built command. src/cli/image/ has the tests of what it says to registries.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { connect } from "node:net";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { eventually } from "trimtab/testing";
import { expect, onTestFinished, test } from "vitest";
import { DEFAULT_BASE } from "../../src/cli/image/options.ts";
import { ROOT, runIn, tempProject, trimtab } from "../support/cli.ts";
import { authority, listen, serve } from "../support/loopback-server.ts";
import { crane, forward, pushBase, startRegistry } from "../support/registry.ts";
import { lacksTools } from "../support/tools.ts";

const PROJECT = {
  "src/operator.ts": 'import { defineOperator } from "trimtab";\nexport default defineOperator({ name: "shop" });\n',
  "src/bin/tool.ts": "console.log(1);\n",
};

test.skipIf(lacksTools("crane"))("pushes over TLS through a proxy, and another copy gives that digest", async () => {
  await using registry = await startRegistry();
  const base = `--base=${await pushBase(registry.host)}`;
  let stderr = "";
  const front = await serve(
    async (request, response) => {
      if (request.method === "PUT") await eventually(() => /Uploaded [\d.]+ MB of [\d.]+ MB/.test(stderr));
      forward(registry.host, request, response);
    },
    { http1: true },
  );
  const proxy = createServer().on("connect", (_request, socket) => {
    socket.write("HTTP/1.1 200 OK\r\n\r\n");
    socket.pipe(connect(front.port, "127.0.0.1").on("error", () => {})).pipe(socket);
  });
  const cwd = tempProject({ ...PROJECT, "ca.pem": authority.cert, "dist/removed.mjs": "" });
  const env = { HOME: cwd, NODE_EXTRA_CA_CERTS: "ca.pem", HTTPS_PROXY: `127.0.0.1:${(await listen(proxy)).port}` };
  const args = [join(ROOT, "bin/trimtab.js"), "image", "--tag=api.test/shop:1", base, "--push"];
  const child = spawn(process.execPath, args, { cwd, env });
  onTestFinished(() => void child.kill());
  child.stderr.on("data", (chunk) => (stderr += chunk));
  const [stdout, [code], again] = await Promise.all([
    text(child.stdout),
    once(child, "close"),
    trimtab(tempProject(PROJECT), ["image", "--tag=api.test/shop:1", base], { TZ: "Asia/Tokyo" }),
  ]);

  expect(code, stderr).toBe(0);
  const pushed = `${registry.host}/shop:1`;
  expect(stdout).toBe(`api.test/shop:1@${await crane("digest", pushed)}\n`);
  expect(again).toMatchObject({ stdout, stderr: expect.stringContaining("Nothing was stored") });
  expect(await crane("validate", `--remote=${pushed}`)).toContain("PASS");
  await crane("export", pushed, join(cwd, "files.tar"));
  const programs = [
    "operator-certificate.mjs",
    "operator-plan.mjs",
    "operator-traces.mjs",
    "operator.mjs",
    "operator.mjs.map",
    "tool.mjs",
    "tool.mjs.map",
  ];
  expect((await runIn(cwd, "tar", ["-tf", "files.tar"])).stdout.match(/(?<=^app\/).+/gm)).toEqual(programs);
});

test.for([
  [["image", "--tag=127.0.0.1/a", "--push", "--output=a.tar"], "cannot be used with"],
  [["deploy", "--image=127.0.0.1/a"], "--base has no effect without --build"],
] as const)("refuses %j", async ([args, cause]) => {
  const ended = await trimtab(tempProject(), [...args, "--base=127.0.0.1/base"]);
  expect(ended).toMatchObject({ code: 1, stderr: expect.stringContaining(cause) });
});

test("every Dockerfile has the command's default base, whose Node the benchmark measures", () => {
  const read = (...path: string[]) => readFileSync(join(ROOT, ...path), "utf8");
  const template = read("templates/project/Dockerfile");
  for (const name of readdirSync(join(ROOT, "operators"))) expect(read("operators", name, "Dockerfile")).toBe(template);
  for (const dockerfile of [template, read("operators/opscheck/checker.Dockerfile")])
    expect(dockerfile).toContain(`\nARG BASE_IMAGE=${DEFAULT_BASE}\n`);
  expect(read("README.md")).toContain(`Trimtab on Node ${/:(\d+)/.exec(DEFAULT_BASE)[1]} `);
});

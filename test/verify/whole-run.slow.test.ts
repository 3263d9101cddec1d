// Runs of every check, through the function and through the command.
import { hash, randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { ConfigMap, Secret } from "trimtab/kinds";
import { type VerifyProgress, verify } from "trimtab/testing";
import { expect, test } from "vitest";
import { tempProject, trimtab, writeFiles } from "../support/cli.ts";
import { sharedCluster } from "../support/cluster.ts";
import { checksOf, notes, sample } from "./notes.ts";

const cluster = await sharedCluster();

test("samples every check on no budget, names the rest, and overlooks passwords, kept children and polling", async () => {
  const operator = notes(async (note, ctx) => {
    const stringData = { password: randomUUID() };
    const secret = await ctx.apply(Secret, { stringData }, { createOnce: true, lifetime: "kept" });
    const derived = hash("sha256", `${secret.data?.password}`);
    await ctx.apply(ConfigMap, { data: { spec: JSON.stringify(note.spec), derived } });
    ctx.requeueAfter(200);
  });
  const progress: VerifyProgress[] = [];
  const values = { "spec.author": [] };
  const report = await verify(operator, {
    cluster,
    samples: [sample],
    budget: 0,
    keepNamespaces: true,
    values,
    onProgress: (each) => progress.push(each),
  });
  report.assertPassed();
  expect(checksOf(report.passed).size, String(report)).toBe(16);
  expect(checksOf(report.unexplored).size).toBeGreaterThan(6);
  const { done = 0, total = 0 } = progress.at(-1) ?? {};
  expect(report.unexplored).toHaveLength(total - done);
  const text = String(report).split("Left unexplored")[1];
  for (const { scenario } of report.unexplored) expect(text).toContain(scenario.split("/").at(-1));
});

test("the command passes the scaffold; with a bug, it writes a finding that its command replays", {
  timeout: 400_000,
}, async () => {
  const folder = tempProject();
  const context = (await cluster.kubectl(["config", "current-context"])).trim();
  const XDG_CACHE_HOME = process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache");
  const { KUBEBUILDER_ASSETS } = process.env;
  const env = { KUBECONFIG: cluster.kubeconfig, TRIMTAB_TEST_CONTEXT: context, XDG_CACHE_HOME, KUBEBUILDER_ASSETS };
  const command = (line: string) => trimtab(folder, line.split(" "), env);
  const read = (file: string) => readFileSync(join(folder, file), "utf8");
  await command("init --domain trimtab.test --project-name verified");
  await command("create api --group scaffold.verify --version v1 --kind Site");
  await cluster.install((await import(join(folder, "src/site.ts"))).Site);

  const clean = await command("verify --seed 3 --budget 0s");
  expect(clean, clean.stdout + clean.stderr).toMatchObject({ code: 0 });
  expect(clean.stdout).toMatch(/Left unexplored.*Incomplete run of verified, with seed 3/s);

  const controller = "src/site-controller.ts";
  writeFiles(folder, {
    [controller]: read(controller).replace("    });", "    }, { createOnce: true });"),
    "test/verify.config.ts": 'export default { changes: { Site: { spec: { message: "<b>&" } } } };',
  });
  const failed = await command(
    "verify --checks drift --json out/report.json --junit out/report.xml -- --kube-api-qps=500",
  );
  expect(failed.code, failed.stdout + failed.stderr).toBe(1);
  const { findings, passed } = JSON.parse(read("out/report.json"));
  expect([findings.length, passed.length]).toEqual([1, 1]);
  const [{ summary, replay, diff }] = findings;
  expect(replay).toMatch(/ -- --kube-api-qps=500$/);
  expect(diff).toContain('+   data.message: "Hello from a sample-edited"');
  expect(failed.stdout).toContain(`FAILED drift: ${summary}`);
  expect(read("out/report.xml")).toMatch(
    /<testsuite name="drift" tests="2" failures="1" skipped="0">\n.*name="drift\/sample\/edit:ConfigMap:sample-site"><failure .*&#34;Hello/s,
  );

  const replayed = await command(replay.replace("trimtab verify", "verify --json out/report.json"));
  expect(replayed.code).toBe(1);
  expect(JSON.parse(read("out/report.json"))).toMatchObject({ findings, passed: [] });
});

// Operators that verify knows only by a command: Kubernetes' sample-controller, and the Go and kopf peers in bench/.
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { defineController, defineOperator, defineResource, z } from "trimtab";
import { type Cluster, startCluster, type VerifyOptions, verify } from "trimtab/testing";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { CONTENDERS, type Program } from "../../bench/runtime/contenders.ts";
import { applicationAt } from "../../bench/runtime/workload.ts";
import { cached } from "../../e2e/harness/packages.ts";
import { Application } from "../../operators/application/src/application.ts";
import { writeKubeconfig } from "../../src/testing/control-plane/credentials.ts";
import { freePort } from "../../src/testing/control-plane/ports.ts";
import { run } from "../../src/testing/control-plane/run.ts";
import { type TetheredFolder, tetheredFolder } from "../../src/testing/control-plane/tether.ts";
import { readCrds } from "../../src/verify/inputs/crds.ts";
import { trimtab, writeFiles } from "../support/cli.ts";
import { lacks } from "../support/lacks.ts";
import { Note, sample as note } from "./notes.ts";

const MODULE = "k8s.io/sample-controller@v0.37.0";
const APPLICATION_CRD = "operators/application/config/crd";
// The first run compiles client-go, which takes ten minutes on two busy cores.
const COMPILING_MS = 1_500_000;

const foo = {
  apiVersion: "samplecontroller.k8s.io/v1alpha1",
  kind: "Foo",
  metadata: { name: "shop" },
  spec: { deploymentName: "shop-web", replicas: 1 },
};
const application = { apiVersion: Application.apiVersion, kind: "Application", ...applicationAt(1) };
const quoted = (words: readonly string[]) => words.map((word) => `'${word}'`).join(" ");

describe.skipIf(lacks("Go on PATH", "go", "version"))("a command", { concurrent: true, timeout: 300_000 }, () => {
  let cluster: Cluster;
  let folder: TetheredFolder;
  let controller: string;
  let fooCrd: string;
  let goPeer: Program;
  let kopfPeer: Program;
  beforeAll(async () => {
    const built = await cached("sample-controller", MODULE, async (GOBIN) => {
      await run("go", ["install", "-buildvcs=false", MODULE], { env: { ...process.env, CGO_ENABLED: "0", GOBIN } });
    });
    controller = join(built, "sample-controller");
    const { Dir } = JSON.parse(await run("go", ["mod", "download", "-json", MODULE]));
    fooCrd = join(Dir, "artifacts/examples/crd-status-subresource.yaml");
    [goPeer, kopfPeer] = await Promise.all([CONTENDERS["go-book"].install([]), CONTENDERS.kopf.install([])]);
    folder = await tetheredFolder();
    cluster = await startCluster({ crds: [Note, ...(await readCrds([fooCrd, APPLICATION_CRD]))], context: false });
  }, COMPILING_MS);
  afterAll(async () => {
    await cluster?.stop();
    await folder?.remove();
  });

  const verifyFoo = (command: string, options: VerifyOptions = {}, rbac?: string[]) =>
    verify({ command, rbac }, { cluster, crds: [fooCrd], samples: [foo], ...options });
  const verifyApplication = (command: readonly string[], options: VerifyOptions) =>
    verify({ command: quoted(command) }, { cluster, crds: [APPLICATION_CRD], samples: [application], ...options });

  test("sample-controller leaves a Deployment behind when deploymentName changes", async () => {
    const settings = "values:\n  spec.replicas: []\n";
    writeFiles(folder.path, { "cli/samples/foo.json": JSON.stringify(foo), "cli/verify.yaml": settings });
    const command = `${controller} --kubeconfig {kubeconfig}`;
    const flags = "--samples samples --settings verify.yaml --checks history --seed 1".split(" ");
    const { XDG_CACHE_HOME = join(process.env.HOME, ".cache"), KUBEBUILDER_ASSETS } = process.env;
    const { code, stdout, stderr } = await trimtab(
      join(folder.path, "cli"),
      ["verify", "--command", command, "--crds", fooCrd, ...flags],
      { XDG_CACHE_HOME, KUBEBUILDER_ASSETS },
    );
    expect(stdout, stderr).toMatch(/FAILED history: .* Deployment \S+ is left over\.\n.*\n.*"deploymentName"/);
    expect(stdout).toContain(` --command '${command}' --crds `);
    expect(stdout).toMatch(/\n1 finding in samplecontroller.* with children of Deployment\. Not covered: .*\n$/);
    expect(code).toBe(1);
  });

  test("the Go peer passes, with its protobuf and its metrics, under a role", async () => {
    const report = await verify(
      {
        command: `${quoted(goPeer.command)} --metrics-bind-address=127.0.0.1:{port}`,
        rbac: [writeRole("peer", ["*"])],
      },
      {
        ...{ cluster, crds: [APPLICATION_CRD], samples: [application], budget: 0 },
        checks: ["events", "deletion"],
        changes: { Application: { spec: { replicas: 1 } } },
      },
    );
    report.assertPassed();
    expect(report.coverage).toMatchObject({ children: ["Deployment", "Service"], remarks: [] });
    expect(report.passed, String(report)).toHaveLength(2);
    expect(String(report)).not.toContain("readiness was never reached");
  });

  test("the kopf peer, which watches no child, does not bring one back", async () => {
    const report = await verifyApplication(kopfPeer.command, {
      ...{ env: kopfPeer.env, changes: { Application: {} } },
      replay: "drift/app-000001/delete:Service:app-000001",
    });
    expect(report.findings, String(report)).toMatchObject([{ diff: "- Service app-000001" }]);
    // It writes only the status of a rollout that is under way.
    expect(String(report)).toContain("readiness was never reached by app-000001 (");
  });

  test("one that needs a fixed port takes turns with itself", async () => {
    const report = await verifyApplication(
      [...goPeer.command, `--metrics-bind-address=127.0.0.1:${await freePort()}`],
      {
        changes: { Application: { spec: { replicas: 1 } } },
        replay: "deletion/app-000001/plain",
      },
    );
    expect(report.passed, String(report)).toHaveLength(1);
    expect(String(report)).toContain("one at a time, because a second process does not start");
  });

  test("a subprocess that reads ~/.kube/config reaches only verify's cluster, and is not left behind", async (t) => {
    let connections = 0;
    const decoy = createServer((socket) => {
      connections += 1;
      socket.destroy();
    }).listen(0, "127.0.0.1");
    t.onTestFinished(() => void decoy.close());
    await once(decoy, "listening");
    const HOME = join(folder.path, "it's home");
    writeFiles(HOME, { ".kube/config": "", pids: "" });
    const KUBECONFIG = join(HOME, ".kube/config");
    await writeKubeconfig(KUBECONFIG, { server: `https://127.0.0.1:${decoy.address().port}` }, "token");

    const report = await verifyFoo(`${controller} --kubeconfig ~/.kube/config & echo $! >> ~/pids; wait`, {
      ...{ env: { HOME, KUBECONFIG }, changes: { Foo: { spec: { replicas: 2 } } } },
      replay: "crash/shop/create/after:create:deployments:1",
    });
    expect([report.passed.length, connections], String(report)).toEqual([1, 0]);
    const pids = readFileSync(join(HOME, "pids"), "utf8").trim().split("\n");
    expect(pids.length).toBeGreaterThan(2);
    // Where nothing reaps an orphan it stays listed, without a command line.
    const commandOf = (pid: string) => run("cat", [`/proc/${pid}/cmdline`]).catch(() => "");
    expect((await Promise.all(pids.map(commandOf))).join("")).toBe("");
  });

  function writeRole(name: string, resources: string[]) {
    const role = { kind: "ClusterRole", metadata: { name }, rules: [{ apiGroups: ["*"], resources, verbs: ["*"] }] };
    writeFiles(folder.path, { [`${name}.json`]: JSON.stringify(role) });
    return join(folder.path, `${name}.json`);
  }

  test("one that cannot start is reported with the cause", async () => {
    await expect(verifyFoo("echo No licence file >&2; exit 3")).rejects.toThrow(/exited with 3\.\n {2}No licence file/);
    await expect(verifyFoo("./absent")).rejects.toThrow(/exited with 127.*absent.*not found/s);
    const starting = verifyFoo(`${controller} --kubeconfig "{kubeconfig}"`, {}, [writeRole("narrow", ["foos"])]);
    await expect(starting).rejects.toThrow(/did not start.*cannot (list|watch) resource "deployments"/);
    const absent = `${cluster.handle.kubectl} get --raw /apis/absent.trimtab.test/v1/absents`;
    await expect(verifyFoo(`${absent}; ${absent}; sleep 600`)).rejects.toThrow("does not serve absents.absent");
  });

  test("so is a Trimtab operator with an owned kind whose CRD is missing", async () => {
    const Absent = defineResource({ group: "absent.trimtab.test", version: "v1", kind: "Absent", spec: z.object({}) });
    const { apiVersion, kind, group, version, plural, scope } = Absent;
    const owner = defineController(Note, {
      owns: [{ apiVersion, kind, group, version, plural, scope }],
      reconcile() {},
    });
    await expect(
      verify(defineOperator({ name: "owner", controllers: [owner] }), { cluster, samples: [note] }),
    ).rejects.toThrow("it watches absents.absent.trimtab.test, and the cluster does not serve");
  });
});

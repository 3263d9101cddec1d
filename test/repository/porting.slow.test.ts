import { symlinkSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { Deployment, Pod, Service } from "trimtab/kinds";
import { eventually, startCluster } from "trimtab/testing";
import { expect, onTestFinished, test } from "vitest";
import { CONTENDERS } from "../../bench/runtime/contenders.ts";
import { kill, spawnTethered } from "../../src/testing/control-plane/tether.ts";
import { lacks } from "../support/lacks.ts";
import { followPage } from "../support/manual-steps.ts";
import { ROOT, scratchFolder, shell } from "../support/packed.ts";

const project = scratchFolder();
const OURS = { namespace: "apps-operator-system", name: "apps-operator-controller-manager" };

test.skipIf(lacks("Go on PATH", "go", "version"))(
  "the porting guide's steps replace the Go operator, and restart no pod",
  // The first run compiles controller-runtime, which takes ten minutes on two busy cores.
  { timeout: 1_500_000 },
  async () => {
    const { command } = await CONTENDERS["go-book"].install([]);
    await using cluster = await startCluster({ context: false });
    const { client } = cluster;
    const start = ([program, ...args], KUBECONFIG: string) => {
      const child = spawnTethered(program, args, { env: { KUBECONFIG }, stdio: ["ignore", "ignore", "ignore"] });
      onTestFinished(() => kill(child));
      return child;
    };
    const workloads = async () => ({
      pods: (await client.list(Pod)).map(({ metadata }) => metadata.uid),
      specs: [...(await client.list(Deployment)), ...(await client.list(Service))].map(({ spec }) => spec),
    });

    await cluster.kubectl(["apply", "--filename", join(import.meta.dirname, "porting/go-install.yaml")]);
    await cluster.kubectl(["wait", "crd", "--all", "--for=condition=Established"]);
    const go = start(command, cluster.kubeconfig);
    await cluster.kubectl(["apply", "--filename", join(import.meta.dirname, "porting/applications.yaml")]);
    await eventually(async () =>
      expect(await cluster.kubectl(["get", "applications", "--output=jsonpath={..status.availableReplicas}"])).toBe(
        "2 1",
      ),
    );
    const before = await workloads();

    // The simulated node runs no containers, so each operator's process starts and ends with its Deployment here.
    let switched = false;
    const runWhatIsDeployed = async () => {
      if (switched || !(await client.get(Deployment, OURS))) return;
      switched = true;
      expect(await client.list(Pod, { namespace: "application-operator-system" })).toEqual([]);
      await kill(go);
      await shell(project, "npx trimtab build");
      const flags = ["--metrics-bind-address=0", "--health-probe-bind-address=0"];
      const account = await cluster.kubeconfigFor({ namespace: OURS.namespace, serviceAccount: OURS.name });
      start([process.execPath, join(project, "dist/operator.mjs"), ...flags], account);
    };
    symlinkSync(join(ROOT, "node_modules"), join(project, "node_modules"));
    const env = {
      IMG: "apps-operator:1",
      KUBECONFIG: cluster.kubeconfig,
      KUBECACHEDIR: cluster.handle.folder,
      PATH: [dirname(cluster.handle.kubectl), process.env.PATH].join(delimiter),
    };
    const output = await followPage("docs/start/porting.md", project, async (commands) => {
      await runWhatIsDeployed();
      return shell(project, commands, env);
    });

    expect(output).toMatch(/^0 unchanged, 2 change$/m);
    expect(output).toContain("application.application.mycompany.io/full condition met");
    expect([before.pods.length, await workloads()]).toEqual([3, before]);

    await cluster.kubectl([
      "patch",
      "application/full",
      "--type=merge",
      '--patch={"spec":{"image":"example:2","env":null}}',
    ]);
    await eventually(async () => {
      const [container] = (await client.get(Deployment, "full"))?.spec?.template.spec?.containers ?? [];
      expect([container?.image, container?.env]).toEqual(["example:2", undefined]);
    });
  },
);

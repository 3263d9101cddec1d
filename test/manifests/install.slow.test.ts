// Each operator's generated files, installed for real. The cluster is this file's own, since installs are cluster-wide.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { defineOperator } from "trimtab";
import { Namespace, Pod } from "trimtab/kinds";
import { type Cluster, eventually, startCluster } from "trimtab/testing";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { manifestFiles } from "../../src/manifests/files.ts";
import { enforceAsAks } from "../support/aks.ts";
import { writeFiles } from "../support/cli.ts";
import { helm, OPERATORS, objectsIn, scratchFolder } from "../support/rendering.ts";
import { scheduledIn } from "../support/templates.ts";
import { lacksTools } from "../support/tools.ts";

const withoutHelm = lacksTools("helm");
const CALLERS = "customresourcedefinitions,mutatingwebhookconfigurations,validatingwebhookconfigurations";
let cluster: Cluster;

beforeAll(async () => {
  cluster = await startCluster({ context: false, node: false });
});
afterAll(() => cluster?.stop());

async function restrict(name: string) {
  const labels = { "pod-security.kubernetes.io/enforce": "restricted" };
  await cluster.client.apply(Namespace, { metadata: { name, labels } });
  const lax = ["run", "lax", "--image=lax", "--dry-run=server", "-n", name];
  await eventually(() => expect(cluster.kubectl(lax)).rejects.toThrow('violates PodSecurity "restricted'));
}

function admitted(namespace: string, image: string) {
  return eventually(async () => {
    const pods = await cluster.client.list(Pod, { namespace });
    expect(pods.filter((pod) => pod.spec?.containers[0]?.image === image).length).toBeGreaterThanOrEqual(2);
  });
}

/** Every place where the API server is told how to reach the webhooks of an install in this namespace. */
async function clientConfigs(namespace: string) {
  type Config = { clientConfig: { service?: { namespace: string }; caBundle?: string } };
  type Caller = {
    kind: string;
    metadata: { name: string };
    webhooks?: Config[];
    spec?: { conversion: { webhook?: Config } };
  };
  const { items } = JSON.parse(await cluster.kubectl(["get", CALLERS, "-o=json"])) as { items: Caller[] };
  return items.flatMap(({ kind, metadata: { name }, webhooks, spec }) =>
    (webhooks ?? [spec?.conversion.webhook]).flatMap((each, index) => {
      const path = `${webhooks ? `/webhooks/${index}` : "/spec/conversion/webhook"}/clientConfig/caBundle`;
      const { service, caBundle } = each?.clientConfig ?? {};
      return service?.namespace === namespace ? [{ kind, name, path, caBundle }] : [];
    }),
  );
}

/** Fills in each `caBundle` as the operator would, and expects `upgrade` to leave them. */
async function expectBundlesKept(namespace: string, hasWebhooks: boolean, upgrade: () => Promise<unknown>) {
  const caBundle = /certificate-authority-data"?: "?([\w+/=]+)/.exec(readFileSync(cluster.kubeconfig, "utf8"))?.[1];
  const configs = await clientConfigs(namespace);
  expect(configs.length > 0).toBe(hasWebhooks);
  for (const { kind, name, path } of configs) {
    const patch = JSON.stringify([{ op: "add", path, value: caBundle }]);
    await cluster.kubectl(["patch", kind, name, "--type=json", "--field-manager=operator", "-p", patch]);
  }
  await upgrade();
  expect(await clientConfigs(namespace)).toEqual(configs.map((each) => ({ ...each, caBundle: expect.any(String) })));
}

test.skipIf(withoutHelm)("--reuse-values keeps a tag that looks like a number, or says how to", async (t) => {
  const [home, namespace] = [scratchFolder(t), "reused"];
  const release = (verb: string, ...args: string[]) =>
    helm(home, [verb, "reused", "operators/application/config/chart", ...args, "-n", namespace], cluster.kubeconfig);
  const shown = "-o=jsonpath={..image} {..runAsUser} {..limits.memory}";
  const deployed = () => cluster.kubectl(["get", "deployments", "-n", namespace, shown]);
  const numbers = "image.tag=7310254,podSecurityContext.runAsUser=1000680000,resources.limits.memory=1073741824";
  await release("install", "--create-namespace", `--set=crds=false,replicas=0,${numbers}`);
  await expect(release("upgrade", "--reuse-values")).rejects.toThrow(/image.tag is the number 7310254.*--set-string/);
  expect(await deployed()).toBe("controller:7310254 1000680000 1073741824");
  await release("upgrade", "--reuse-values", "--set-string=image.tag=7310255");
  await release("upgrade", "--reuse-values");
  expect(await deployed()).toBe("controller:7310255 1000680000 1073741824");
  await helm(home, ["uninstall", "reused", "-n", namespace], cluster.kubeconfig);
});

test.skipIf(withoutHelm)(
  "a CRD with a job template in each of two versions installs with Helm and kubectl",
  async (t) => {
    const [home, namespace] = [scratchFolder(t), "templates"];
    const operator = defineOperator({ name: "templates", resources: [scheduledIn("install.example.com")] });
    writeFiles(home, Object.fromEntries(manifestFiles(operator["~definition"])));
    const release = (verb: string, ...args: string[]) =>
      helm(home, [verb, "templates", ...args, "-n", namespace], cluster.kubeconfig);
    await release("install", join(home, "config/chart"), "--create-namespace", "--set=replicas=0");
    await release("uninstall");
    await cluster.kubectl(["delete", "crd", "scheduleds.install.example.com"]);
    const applied = await cluster.kubectl(["apply", "-k", join(home, "config/default")]);
    expect(applied).toContain("scheduleds.install.example.com created");
    await cluster.kubectl(["delete", "crd", "scheduleds.install.example.com"]);
  },
);

describe.concurrent.each(OPERATORS)("%s", (name) => {
  const config = (path: string) => join("operators", name, "config", path);
  const hasWebhooks = readFileSync(config("default/kustomization.yaml"), "utf8").includes("../webhook");
  const image = (objects: string) => /image: (\S+)/.exec(objects)?.[1] ?? "";

  test.skipIf(withoutHelm).sequential("installs, upgrades and uninstalls with Helm", async (t) => {
    const [home, namespace] = [scratchFolder(t), `helm-${name}`];
    const release = (verb: string, ...args: string[]) =>
      helm(home, [verb, name, ...args, "-n", namespace], cluster.kubeconfig);
    await restrict(namespace);
    await release("install", config("chart"), "--set", "image.repository=example.com/operator,image.tag=7310254");
    await admitted(namespace, "example.com/operator:7310254");
    // Helm 4 applies on the server, and Helm 3 patches from the client.
    for (const serverSide of [true, false]) {
      expect((await enforceAsAks(cluster.client, `${name}-operator`)).length > 0).toBe(hasWebhooks);
      const values = ["--set", `namespaces={${namespace}},image.tag=v-${serverSide}`, `--server-side=${serverSide}`];
      await expectBundlesKept(namespace, hasWebhooks, () => release("upgrade", config("chart"), ...values));
    }
    await release("uninstall");
    expect(await cluster.kubectl(["get", "deployments", "-n", namespace, "-o=name"])).toBe("");
    // It fails if one is absent.
    expect(await cluster.kubectl(["delete", "-f", config("crd")])).toContain("deleted");
  });

  test.sequential("installs with kubectl, folder by folder and as a whole", async () => {
    const namespace = objectsIn(readFileSync(config("rbac/namespace.yaml"), "utf8"))[0]?.metadata.name ?? "";
    await cluster.kubectl(["apply", "-f", config("crd")]);
    await cluster.kubectl(["apply", "-f", config("rbac")]);
    await restrict(namespace);
    const apply = () => cluster.kubectl(["apply", "-k", config("default"), "--warnings-as-errors"]);
    await apply();
    await admitted(namespace, image(readFileSync(config("manager/manager.yaml"), "utf8")));
    await expectBundlesKept(namespace, hasWebhooks, apply);
  });
});

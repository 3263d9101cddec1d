import {
  ClusterRole,
  CustomResourceDefinition,
  Deployment,
  Namespace,
  Secret,
  Service,
  ValidatingWebhookConfiguration,
} from "trimtab/kinds";
import { type Cluster, eventually } from "trimtab/testing";
import { expect, test } from "vitest";
import { freePort } from "../../../src/testing/control-plane/ports.ts";
import { crane, pushBase, startRegistry } from "../../support/registry.ts";
import { lacksTools } from "../../support/tools.ts";
import { Subject } from "./subject.ts";

export function installTests(cluster: () => Cluster) {
  test("install names the cluster first, and a breaking change needs a flag", async () => {
    await using it = await Subject.in(cluster(), "breaking", "colour");
    const fields = async () => JSON.stringify((await it.crd())?.spec.versions);
    expect((await it.must("install")).split("\n")[0]).toContain(cluster().server);
    it.features = "";
    for (const command of [["install"], ["deploy", "--image=op:1"]]) {
      expect(await it.trimtab(...command)).toEqual({
        code: 1,
        output: expect.stringMatching(/colour.*--allow-breaking/s),
      });
    }
    expect(await fields()).toContain("colour");
    expect(await it.client.get(Namespace, it.system)).toBeUndefined();
    await it.must("install", "--allow-breaking");
    expect(await fields()).not.toContain("colour");
  });

  test("uninstall needs a running operator and consent, and lets cleanup run", async () => {
    await using it = await Subject.in(cluster(), "removal");
    await it.must("install");
    const operator = await it.run();
    await it.reconciled("one");
    const [unseen, unasked] = await Promise.all([
      it.trimtab("uninstall", "--yes"),
      it.trimtab("uninstall", "--assume-running"),
    ]);
    expect(unseen).toEqual({ code: 1, output: expect.stringContaining("No operator seems to be running") });
    expect(unasked).toEqual({ code: 1, output: expect.stringMatching(/Gadget removal\/one.*--yes/s) });
    expect((await it.client.get(it.Gadget, "one"))?.metadata).not.toHaveProperty("deletionTimestamp");
    await it.must("uninstall", "--yes", "--assume-running");
    expect(operator.output()).toContain("Cleaned up one");
    expect(await it.crd()).toBeUndefined();
  });

  test.skipIf(lacksTools("crane"))("deploy --build runs a digest, and a refusal leaves both places alone", async () => {
    await using it = await Subject.in(cluster(), "shipping", "colour");
    await using registry = await startRegistry();
    const [image, base] = [`${registry.host}/op:1`, await pushBase(registry.host)];
    const ship = ["deploy", "--build", `--image=${image}`, `--base=${base}`, "--no-wait"];
    const lacking = await it.trimtab(...ship, "--platform=linux/s390x");
    expect(lacking).toEqual({ code: 1, output: expect.stringContaining("no image for linux/s390x") });
    expect(await it.crd()).toBeUndefined();

    await it.must(...ship);
    const { containers } = (await it.client.get(Deployment, it.manager)).spec.template.spec;
    expect(containers[0].image).toBe(`${image}@${await crane("digest", image)}`);

    it.features = "";
    const breaking = await it.trimtab(...ship, `--image=${registry.host}/op:2`);
    expect(breaking).toEqual({ code: 1, output: expect.stringContaining("--allow-breaking") });
    expect(await crane("ls", `${registry.host}/op`)).toBe("1");
  });

  test("deploy says why a rollout fails, and removes what is no longer generated", async () => {
    await using it = await Subject.in(cluster(), "rollout");
    const services = async () =>
      (await it.client.list(Service, { namespace: it.system })).map(({ metadata }) => metadata.name);
    await cluster().node.failImage("absent:1");
    const failed = await it.trimtab("deploy", "--image=absent:1", "--timeout=3s");
    expect(failed).toEqual({
      code: 1,
      output: expect.stringMatching(/Gave up.*Pod rollout-controller-manager-.*ImagePullBackOff/),
    });
    expect(await services()).toEqual(["rollout-controller-manager-metrics-service"]);

    const metadata = { namespace: it.system, name: "theirs", labels: { "app.kubernetes.io/name": "rollout" } };
    await it.client.create(Service, { metadata, spec: { ports: [{ port: 80 }] } });
    it.features = "no-metrics";
    await it.must("deploy", "--image=op:2");
    expect((await it.client.get(Deployment, it.manager))?.status).toMatchObject({ replicas: 1, availableReplicas: 1 });
    expect(await services()).toEqual(["theirs"]);

    expect(await it.must("undeploy")).toContain("Namespace rollout-system kept, as it also holds");
    expect(await services()).toEqual(["theirs"]);
    expect((await it.client.get(Namespace, it.system))?.metadata).not.toHaveProperty("deletionTimestamp");
  });

  test("deploy waits for a namespace that is still being deleted", async () => {
    await using it = await Subject.in(cluster(), "again");
    await it.client.create(Namespace, { metadata: { name: it.system, finalizers: ["example.com/held"] } });
    await it.client.delete(Namespace, it.system);
    expect(await it.trimtab("deploy", "--image=op:1", "--timeout=1s")).toEqual({
      code: 1,
      output: expect.stringMatching(/Gave up.*deletion of the namespace again-system.*Nothing was changed/s),
    });
    expect(await it.crd()).toBeUndefined();
    await it.client.patch(Namespace, it.system, { metadata: { finalizers: null } });
    expect(await it.must("deploy", "--image=op:1", "--no-wait")).toContain("Namespace again-system created");
  });

  test("undeploy leaves the operator while a cleanup fails, and then strands no finalizer", async () => {
    await using it = await Subject.in(cluster(), "leaving", "secrets");
    await it.must("deploy", "--image=op:1");
    const operator = await it.run(["--leader-elect"]);
    const finalizers = async () => (await it.client.get(Secret, "theirs"))?.metadata.finalizers;
    const metadata = { name: "theirs", labels: { operator: "leaving" }, finalizers: ["example.com/other"] };
    await it.client.create(Secret, { metadata });
    await it.reconciled("one", {}, { jammed: "yes" });
    await eventually(async () => expect(await finalizers()).toHaveLength(2));

    const stuck = await it.trimtab("undeploy", "--yes", "--timeout=1s");
    expect(stuck).toEqual({ code: 1, output: expect.stringMatching(/Gave up.*Gadget leaving\/one.*left in place/s) });
    expect(await it.client.get(Deployment, it.manager)).toBeDefined();
    expect((await it.crd())?.metadata).not.toHaveProperty("deletionTimestamp");

    await it.client.patch(it.Gadget, "one", { metadata: { annotations: null } });
    await eventually(async () => !(await it.client.get(it.Gadget, "one")));
    // The simulated pod's end does not end this process.
    await operator.stop();
    expect(await it.trimtab("undeploy")).toEqual({
      code: 1,
      output: expect.stringMatching(/Secret leaving\/theirs.*--yes/s),
    });
    expect(await it.must("undeploy", "--yes")).toContain("Namespace leaving-system deleted");
    expect(await finalizers()).toEqual(["example.com/other"]);
    expect(await it.crd()).toBeUndefined();
    expect(await it.client.list(ClusterRole, { labels: { "app.kubernetes.io/name": "leaving" } })).toEqual([]);
  });

  test("run passes on flags, ENABLE_WEBHOOKS, signals and the exit code", async () => {
    await using it = await Subject.in(cluster(), "running", "webhook");
    await it.must("install");
    expect(await it.trimtab("run", "--", "--no-such-flag")).toEqual({
      code: 2,
      output: expect.stringContaining("--no-such-flag"),
    });
    const operator = await it.run([], { ENABLE_WEBHOOKS: "false" });
    expect(await operator.stop("SIGINT")).toEqual({
      code: 0,
      output: expect.stringMatching(/Webhooks are off.*Stopping on SIGINT/s),
    });
  });
}

export function conversionTests(cluster: () => Cluster) {
  test("a second version: install keeps its conversion, migrate moves the objects, deploy takes the webhooks over", async () => {
    await using it = await Subject.in(cluster(), "versions");
    await it.must("install");
    await it.create("one", {}, { protected: "yes" });
    it.features = "v2,webhook";
    expect(await it.must("install")).toMatch(/Nothing converts it yet.*v1 loses spec.size/);
    const flags = [`--webhook-url=https://127.0.0.1:${await freePort()}`];
    const operator = await it.run(flags);
    expect(operator.output()).not.toContain("Cannot keep");
    expect((await it.crd())?.status?.storedVersions).toEqual(["v1", "v2"]);
    const { conversion } = (await it.crd())?.spec ?? {};
    expect(conversion?.strategy).toBe("Webhook");
    const [installed, migrated, refused, healthy] = await Promise.all([
      it.must("install"),
      it.must("migrate"),
      it.trimtab("uninstall", "--yes", "--assume-running"),
      it.must("doctor"),
    ]);
    expect(installed).toContain("unchanged, with its conversion webhook kept");
    expect((await it.crd())?.spec.conversion).toEqual(conversion);
    expect(migrated).toMatch(/1 object is stored as v2/);
    expect((await it.crd())?.status?.storedVersions).toEqual(["v2"]);
    expect(refused).toEqual({ code: 1, output: expect.stringMatching(/It is protected.*Nothing was removed/s) });
    expect(healthy).not.toContain("conversion");

    await operator.stop("SIGKILL");
    const dead = await it.trimtab("doctor");
    expect(dead).toEqual({ code: 1, output: expect.stringContaining("The conversion webhook is unreachable") });
    expect(dead.output).toContain("An admission webhook is unreachable");

    // With no object left, the API server has no cause to call the Service.
    const again = await it.run(flags);
    await it.client.patch(it.Gadget, "one", { metadata: { annotations: null } });
    await it.client.delete(it.Gadget, "one");
    await eventually(async () => !(await it.client.get(it.Gadget, "one")));
    await again.stop("SIGKILL");
    await it.must("deploy", "--image=op:1", "--no-wait");
    const validating = () => it.client.get(ValidatingWebhookConfiguration, "versions-validating-webhook-configuration");
    const throughService = { service: expect.objectContaining({ name: "versions-webhook-service" }) };
    expect((await validating())?.webhooks?.[0]?.clientConfig).toEqual(throughService);
    expect((await it.crd())?.spec.conversion?.webhook?.clientConfig).toEqual(throughService);

    // As a Kubebuilder project leaves it. cert-manager would keep writing that project's CA into the CRD.
    const annotations = { "cert-manager.io/inject-ca-from": "go-system/serving-cert", team: "web" };
    const spec = { conversion: { webhook: { clientConfig: { service: { namespace: "go-system" } } } } };
    await it.client.patch(CustomResourceDefinition, "gadgets.versions.example.com", {
      metadata: { annotations },
      spec,
    });
    await it.must("install");
    expect((await it.crd())?.metadata.annotations).toEqual(annotations);
    await it.must("deploy", "--image=op:1", "--no-wait");
    expect((await it.crd())?.metadata.annotations).toEqual({ team: "web" });
    expect(await it.must("undeploy")).toContain("Namespace versions-system deleted");
    expect([await validating(), await it.crd()]).toEqual([undefined, undefined]);
  });
}

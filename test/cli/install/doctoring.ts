import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { defineResource, z } from "trimtab";
import {
  ClusterRole,
  Deployment,
  Lease,
  Namespace,
  ResourceQuota,
  ValidatingWebhookConfiguration,
} from "trimtab/kinds";
import { type Cluster, eventually } from "trimtab/testing";
import { expect, test } from "vitest";
import { parse, stringify } from "yaml";
import { createAuthority } from "../../../src/base/certificates.ts";
import { freePort } from "../../../src/testing/control-plane/ports.ts";
import { Subject } from "./subject.ts";

/** Each finding's text by its title. The exit code must agree. */
async function findings(it: Subject, ...flags: string[]): Promise<Record<string, string>> {
  const { code, output } = await it.trimtab("doctor", "--grace=1s", ...flags);
  const found = [...output.matchAll(/^✗ (.*)\n((?: {2}.*\n)+)/gm)].map(([, title, text]) => [title, text]);
  expect(code, output).toBe(found.length > 0 ? 1 : 0);
  expect(output).not.toContain("\u001b");
  for (const [, text] of found) expect(text).toMatch(/Cause: .*Next: /s);
  return Object.fromEntries(found);
}

const saying = (text: string) => expect.stringContaining(text);

export function doctorTests(cluster: () => Cluster) {
  test("doctor finds an unreachable context, a wrong one, and a CRD that is stale or missing", async () => {
    await using it = await Subject.in(cluster(), "context");
    const config = parse(readFileSync(cluster().kubeconfig, "utf8"));
    const [here] = config.contexts;
    config.clusters.push({ name: "down", cluster: { server: `https://127.0.0.1:${await freePort()}` } });
    config.contexts.push({ name: "down", context: { ...here.context, cluster: "down" } });
    const kubeconfig = join(cluster().handle.folder, "two-contexts");
    writeFileSync(kubeconfig, stringify(config));
    expect(await findings(it, `--kubeconfig=${kubeconfig}`, "--context=down")).toEqual({
      "The cluster cannot be reached": saying(here.name),
    });
    expect(await findings(it, `--kubeconfig=${kubeconfig}`)).toEqual({
      "Nothing of context is in this cluster": expect.stringMatching(/trimtab install.*down/s),
    });

    await it.must("deploy", "--image=op:1", "--no-wait");
    await it.client.patch(Deployment, it.manager, { spec: { replicas: 0 } });
    it.features = "colour";
    expect(await findings(it)).toEqual({ "The CRD gadgets.context.example.com is stale": saying("colour") });
    await cluster().kubectl(["delete", "crd", "gadgets.context.example.com"]);
    expect(await findings(it)).toEqual({ "The CRD gadgets.context.example.com is missing": saying("trimtab install") });
  });

  test("doctor passes a deployed operator, and finds no leader, a missing rule and a pod that fails", async () => {
    await using it = await Subject.in(cluster(), "deployed");
    const noLeader = "There is no leader, so nothing is reconciled";
    await it.must("deploy", "--image=op:1");
    expect(await findings(it)).toEqual({ [noLeader]: saying("never taken its Lease") });
    const operator = await it.run(["--leader-elect"]);
    await it.reconciled("one", { mode: "config" });
    expect(await findings(it)).toEqual({});

    await operator.stop("SIGKILL");
    // Spares the wait for the Lease to run out.
    await it.client.patch(Lease, { namespace: it.system, name: "deployed" }, { spec: { leaseDurationSeconds: 1 } });
    const role = await it.client.get(ClusterRole, "deployed-manager-role");
    const rules = role?.rules?.map((rule) =>
      rule.resources?.[0] === "configmaps" ? { ...rule, verbs: ["get", "list", "watch", "patch", "delete"] } : rule,
    );
    await it.client.patch(ClusterRole, "deployed-manager-role", { rules });
    const reviews = await it.client.get(ClusterRole, "deployed-metrics-auth-role");
    await it.client.patch(ClusterRole, "deployed-metrics-auth-role", { rules: reviews?.rules?.slice(1) });
    await eventually(async () =>
      expect(await findings(it)).toEqual({
        [noLeader]: saying("is not being renewed"),
        "An RBAC rule is missing": saying("may not: create configmaps, create tokenreviews.authentication.k8s.io."),
      }),
    );

    await cluster().node.failImage("op:1", { namespace: it.system, reason: "CrashLoopBackOff" });
    await eventually(async () => !(await it.client.get(Deployment, it.manager))?.status?.availableReplicas);
    expect(await findings(it)).toMatchObject({
      "Deployment deployed-system/deployed-controller-manager has no ready pod": saying("CrashLoopBackOff"),
    });
  });

  test("doctor asks an install with cert-manager for no right to a certificate", async () => {
    await using it = await Subject.in(cluster(), "issued", "webhook,cert-manager");
    const standIn = (kind: string) =>
      defineResource({ group: "cert-manager.io", version: "v1", kind, spec: z.looseObject({}) });
    await cluster().install(standIn("Issuer"), standIn("Certificate"));
    await it.must("deploy", "--image=op:1", "--no-wait");
    // As when Helm's values chose it. The wait is for the authorizer's cache.
    it.features = "webhook";
    await eventually(async () => expect(await findings(it)).not.toHaveProperty(["An RBAC rule is missing"]));
  });

  test("doctor passes an operator on a laptop, and finds what is wrong with its resources", async () => {
    await using it = await Subject.in(cluster(), "laptop");
    await it.must("install");
    const operator = await it.run();
    await Promise.all([it.reconciled("fine"), it.reconciled("jammed", {}, { jammed: "yes" }), it.reconciled("late")]);
    await it.client.create(ResourceQuota, {
      metadata: { name: "none" },
      spec: { hard: { pods: "0", configmaps: "0" } },
    });
    await eventually(async () => (await it.client.get(ResourceQuota, "none"))?.status?.used !== undefined);
    expect(await findings(it)).toEqual({});

    await Promise.all(["stall", "throw", "config", "pods"].map((mode) => it.reconciled(mode, { mode })));
    await it.client.delete(it.Gadget, "jammed");
    await eventually(async () => JSON.stringify(await it.client.get(Deployment, "pods")).includes("exceeded quota"));
    expect(await findings(it)).toEqual({
      "Gadget laptop/stall is stalled": saying("NoSuchMode: Choose another mode."),
      "Gadget laptop/throw keeps failing": saying("The supplier is down."),
      "A quota holds up Gadget laptop/config": saying("configmaps=1"),
      "A quota holds up Gadget laptop/pods": saying("pods=1"),
      "A finalizer is stuck on Gadget laptop/jammed": saying("The bin is full."),
    });

    await Promise.all([it.reconciled("resting"), it.reconciled("doomed")]);
    await it.must("pause", "gadgets.laptop.example.com/resting", "gadgets.laptop.example.com/doomed", "-n", "laptop");
    await it.client.patch(it.Gadget, "resting", { spec: { mode: "other" } });
    await it.client.delete(it.Gadget, "doomed");
    const { output } = await it.trimtab("doctor", "--grace=1s");
    expect(output.match(/^[✗·] .*laptop\/(resting|doomed).*/gm)).toEqual([
      "✗ The deletion of Gadget laptop/doomed waits",
      expect.stringMatching(/^· Gadget laptop\/resting has been paused.*not applied yet.*trimtab resume/),
    ]);
    expect(await it.trimtab("uninstall", "--yes", "--assume-running")).toEqual({
      code: 1,
      output: expect.stringMatching(/are paused.*Nothing was removed/s),
    });

    await operator.stop();
    await it.must("pause", "gadgets.laptop.example.com/stall", "-n", "laptop", "--no-wait");
    await it.must("resume", "gadgets.laptop.example.com/resting", "-n", "laptop", "--no-wait");
    await it.client.patch(it.Gadget, "late", { spec: { mode: "other" } });
    await it.client.delete(it.Gadget, "fine");
    expect(await findings(it)).toMatchObject({
      "The status of Gadget laptop/late is behind its generation": saying("No operator seems to be running"),
      "The pause of Gadget laptop/stall is not confirmed": saying("No operator seems to be running"),
      "Gadget laptop/resting has not resumed": saying("No operator seems to be running"),
      "A finalizer is stuck on Gadget laptop/fine": saying("No operator seems to be running"),
    });
  });

  test("doctor finds a webhook that is unreachable, and one whose certificate is not trusted", async () => {
    await using it = await Subject.in(cluster(), "hooked", "webhook,required-mode");
    await it.must("install");
    await it.client.create(Namespace, { metadata: { name: it.system } });
    const url = `https://127.0.0.1:${await freePort()}`;
    const operator = await it.run([`--webhook-url=${url}`]);
    // Only an object that fits the schema reaches the webhook, so it takes a sample: here as PowerShell saves one.
    expect(await it.must("doctor")).toContain("is not checked");
    const sample = { apiVersion: it.Gadget.apiVersion, kind: "Gadget", metadata: { name: "a" }, spec: { mode: "any" } };
    const list = JSON.stringify({ apiVersion: "v1", kind: "List", items: [sample] });
    it.write("config/samples/more/gadgets.json", Buffer.from(`\ufeff${list}`, "utf16le"));
    expect(await it.must("doctor")).not.toContain("webhook");
    await operator.stop("SIGKILL");
    expect(await findings(it)).toEqual({ "An admission webhook is unreachable": saying(`--webhook-url ${url}`) });

    // The API server's own port answers with a certificate that the bundle does not vouch for.
    const { cert } = await createAuthority({ name: "stranger", validForMs: 60_000 });
    const value = { url: cluster().server, caBundle: Buffer.from(cert).toString("base64") };
    await it.client.patch(ValidatingWebhookConfiguration, "hooked-validating-webhook-configuration", [
      { op: "replace", path: "/webhooks/0/clientConfig", value },
    ]);
    expect(await findings(it)).toEqual({ "An admission webhook has a bad certificate": saying("x509") });
  });
}

// `make demo`: an operator at work on a real control plane.

import { parseArgs, styleText } from "node:util";
import { Namespace } from "trimtab/kinds";
import { type Cluster, runOperator, startCluster } from "trimtab/testing";
import { messageOf } from "../../src/base/errors.ts";
import { BUNDLE, bundle } from "../../src/cli/project/bundle.ts";
import { servesWebhooks } from "../../src/webhook/admission/hooks.ts";
import { Exhibit } from "./exhibit.ts";
import { readSample } from "./sample.ts";

const DEFAULT_SAMPLE = "operators/application/config/samples/application.yaml";

function step(text: string): void {
  console.log(`\n${styleText("bold", text)} ${styleText("dim", `(${process.uptime().toFixed(1)} s)`)}`);
}

async function demo(file: string, keep: boolean): Promise<boolean> {
  const { operator, folder, resources, namespaces } = await readSample(file);
  const definition = operator["~definition"];
  step("Starting a local control plane");
  const built = bundle(`${process.cwd()}/${folder}`);
  const [started] = await Promise.all([startCluster({ crds: definition.resources, context: false }), built]);
  await using cluster = started;
  const controllers = cluster.handle.simulatedControllers
    ? "simulated controllers"
    : "the controller manager, the scheduler";
  console.log(`  started etcd, the API server, ${controllers} and a simulated node`);
  console.log(`  installed the CRD of ${definition.resources.map(({ kind }) => kind).join(" and ")}`);

  step(`Running ${folder}/${BUNDLE} under its generated RBAC`);
  await using _running = await runOperator(cluster, operator, {
    bundle: `${folder}/${BUNDLE}`,
    webhooks: servesWebhooks(definition),
  });

  step(`Applying ${file}`);
  let before = "";
  for (const name of namespaces)
    before = (await cluster.client.apply(Namespace, { metadata: { name, labels: { demo: "true" } } })).metadata
      .resourceVersion;
  await cluster.kubectl(["apply", `--filename=${file}`]);
  let allReady = true;
  for (const { kind, key } of resources) {
    const exhibit = new Exhibit(cluster, operator, kind, key);
    const ready = await exhibit.follow(before);
    step(`${kind.kind} ${key.name} ${ready ? "and its children" : "is not Ready"}`);
    await exhibit.show();
    allReady &&= ready;
    if (!ready) continue;
    step("Deleting a child");
    await exhibit.vandalise();
  }
  if (keep) await stayUp(cluster);
  step("Stopping");
  return allReady;
}

function stayUp({ kubeconfig, handle }: Cluster): Promise<void> {
  step("Still running. Press Ctrl-C to stop. In another terminal:");
  console.log(`  export KUBECONFIG=${kubeconfig}\n  ${handle.kubectl} get all`);
  return new Promise((resolve) => {
    for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => resolve());
  });
}

const { values } = parseArgs({
  options: { keep: { type: "boolean", default: false }, sample: { type: "string", default: DEFAULT_SAMPLE } },
});
try {
  process.exitCode = (await demo(values.sample, values.keep)) ? 0 : 1;
} catch (error) {
  console.error(`\n${messageOf(error)}`);
  process.exitCode = 1;
}

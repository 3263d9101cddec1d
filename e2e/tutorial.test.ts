// The tutorial's last step. test/repository/tutorial.slow.test.ts follows the others, with npm, which needs a network.
import { mkdirSync, symlinkSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { Node, Pod } from "trimtab/kinds";
import { followPage } from "../test/support/manual-steps.ts";
import { ROOT, scratchFolder, shell } from "../test/support/packed.ts";
import { crane, startRegistry } from "../test/support/registry.ts";
import { tool } from "../test/support/tools.ts";
import { NODE_NAME } from "./harness/node/settings.ts";
import { BASE, PLATFORM, serveBase } from "./harness/operator-image.ts";
import { testWith } from "./harness/test.ts";

// The base is declared so that its layers are fetched while there is a network.
const test = testWith({
  images: { "e2e/base:1": BASE, "nginx:1.27": { entrypoint: ["sh", "-c", "trap exit TERM; httpd -f & wait"] } },
});
await tool("crane");
const scratch = scratchFolder();

test("the tutorial's operator is pushed, pulled by its digest and run", async ({
  cluster,
  namespace,
  expect,
  skip,
}) => {
  skip(!(await cluster.client.get(Node, NODE_NAME)), "A kind node cannot pull from this machine's loopback.");
  const project = join(scratch, "site-operator");
  mkdirSync(project);
  symlinkSync(join(ROOT, "node_modules"), join(project, "node_modules"));
  await using registry = await startRegistry();
  const env = {
    IMG: `${registry.host}/site-operator:0.1.0`,
    BASE_IMAGE: (await serveBase(registry, BASE, scratch)).reference,
    PLATFORMS: PLATFORM,
    DOCKER_CONFIG: scratch,
    KUBECONFIG: join(scratch, "kubeconfig"),
    PATH: [dirname(cluster.handle.kubectl), process.env.PATH].join(delimiter),
  };
  const inNamespace = 'cp "$ADMIN" "$KUBECONFIG" && kubectl config set-context --current --namespace "$NAMESPACE"';
  await shell(scratch, inNamespace, { ...env, ADMIN: cluster.handle.kubeconfig, NAMESPACE: namespace });

  const output = await followPage("docs/start/tutorial.md", project, async (commands, heading) => {
    if (heading.startsWith("1.")) return shell(project, commands.replace(/^(mkdir|npm) .*/gm, ""), env);
    return heading.startsWith("7.") ? shell(project, commands, env) : "";
  });
  expect(output).toMatch(/^sample +.*\b2\b/m);

  const digest = await crane("digest", env.IMG);
  const pods = await cluster.client.list(Pod, { namespace: "site-operator-system" });
  const running = { ready: true, restartCount: 0, imageID: `${registry.host}/site-operator@${digest}` };
  const pod = { spec: { containers: [{ image: `${env.IMG}@${digest}` }] }, status: { containerStatuses: [running] } };
  expect(pods).toMatchObject([pod, pod]);

  // Node only prints a line, and goes on, when V8 does not know a flag that the bundle sets.
  const kubectl = (...args: string[]) => cluster.kubectl(["--namespace=site-operator-system", ...args]);
  const { name } = pods[0].metadata;
  for (const line of (await kubectl("logs", name)).trim().split("\n")) expect(line).toMatch(/^\{.*\}$/);
  const facts = "[process.version, process.getuid(), v8.getHeapStatistics().heap_size_limit >> 20].join(' ')";
  const [version, user, heap] = (await kubectl("exec", name, "--", "node", "--print", facts)).trim().split(" ");
  expect([version, user]).toEqual([expect.stringMatching(/^v24\./), "65532"]);
  // Three quarters of the limit of 512 MiB, and the young generation.
  expect(Number(heap)).toBeGreaterThanOrEqual(384);
  expect(Number(heap)).toBeLessThan(450);
});

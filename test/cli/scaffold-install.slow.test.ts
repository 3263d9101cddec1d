import { mkdirSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { join } from "node:path";
import { startCluster } from "trimtab/testing";
import { expect, test } from "vitest";
import { leftToAllChecks } from "../support/all-checks.ts";
import { copyWorkingTree, pack, scratchFolder, shell } from "../support/packed.ts";

const scratch = scratchFolder();
const START = `"$TRIMTAB" init --domain example.com --repo github.com/example/shop
  npx --no -- trimtab create api --group web --version v1 --kind Site`;
const CHECK = "npm run lint; npm run typecheck; npx biome check; npm test -- --no-file-parallelism";

function folder(name: string) {
  mkdirSync(join(scratch, name));
  return join(scratch, name);
}
const dependencyOf = (project: string) =>
  JSON.parse(readFileSync(join(project, "package.json"), "utf8")).dependencies.trimtab;

test.skipIf(leftToAllChecks("an install from a git URL"))(
  "from a git URL, the scaffold pins the commit and passes its own checks",
  { timeout: 900_000 },
  async () => {
    const [repository, tools, project] = ["repository", "tools", "from-git"].map(folder);
    await copyWorkingTree(repository);
    const git = "git -c user.name=Test -c user.email=test@example.com -c commit.gpgsign=false";
    await shell(repository, `git init --quiet; git add --all; ${git} commit --quiet --no-verify --message=All`);
    const commit = (await shell(repository, "git rev-parse HEAD")).trim();
    await shell(tools, 'npm install --prefix . "git+file://$REPOSITORY"', { REPOSITORY: repository });

    await shell(project, `${START}\nnpm install`, { TRIMTAB: join(tools, "node_modules/.bin/trimtab") });
    expect(dependencyOf(project)).toBe(`git+file://${repository}#${commit}`);
    expect(await shell(project, CHECK)).toMatch(/Tests +2 passed \(2\)/);
  },
);

test("from a tarball, every kind of scaffold passes its own checks", { timeout: 900_000 }, async () => {
  const [global, project] = ["global", "from-tarball"].map(folder);
  const tarball = await pack(scratch);
  await shell(global, 'npm install --global --prefix . "$TARBALL"', { TARBALL: tarball });
  rmSync(tarball);

  await shell(
    project,
    `${START}
    create() { npx --no -- trimtab create "$@"; }
    create api --group web --version v2 --kind Site
    create webhook --group web --version v1 --kind Site --defaulting --programmatic-validation --conversion
    create api --group infra --version v1alpha1 --kind Cluster --namespaced=false
    create api --group infra --version v1 --kind Proxy --plural proxies --controller=false
    create api --group apps --version v1 --kind Deployment --resource=false
    create webhook --group apps --version v1 --kind Deployment --programmatic-validation
    npm install`,
    { TRIMTAB: join(global, "bin/trimtab") },
  );
  rmSync(global, { recursive: true });
  expect(dependencyOf(project)).toMatch(/^file:vendor\/trimtab-.*\.tgz$/);
  expect(realpathSync(join(project, "node_modules/.bin/trimtab"))).toContain(project);

  // One control plane for its six files, which would each start their own.
  await using cluster = await startCluster({ context: false });
  const context = (await cluster.kubectl(["config", "current-context"])).trim();
  const env = { KUBECONFIG: cluster.handle.kubeconfig, TRIMTAB_TEST_CONTEXT: context };
  expect(await shell(project, CHECK, env)).toMatch(/Tests +11 passed \(11\)/);

  const made = await shell(project, "make generate docker-build CONTAINER_TOOL=echo IMG=shop:1 BASE_IMAGE=node:20");
  expect(made).toContain("config/crd/infra.example.com_proxies.yaml");
  expect(made).toMatch(/^build --build-arg BASE_IMAGE=node:20 --platform linux\/amd64 --tag shop:1 \.$/m);
  expect(await shell(project, "node dist/operator.mjs --help")).toContain("--leader-elect");
});

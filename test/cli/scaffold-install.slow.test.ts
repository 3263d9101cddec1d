import { cpSync, mkdirSync, readFileSync, realpathSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { startCluster } from "trimtab/testing";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { projectTemplates } from "../../src/cli/scaffold/project-files.ts";
import { fill } from "../../src/cli/scaffold/templates.ts";
import { leftToAllChecks } from "../support/all-checks.ts";
import { FIRST_RELEASE, lacksHistory } from "../support/history.ts";
import { copyWorkingTree, pack, ROOT, scratchFolder, shell } from "../support/packed.ts";
import { lacksTools, tool } from "../support/tools.ts";
import { stepsOf, TEMPLATE, WORKFLOW } from "../support/workflow.ts";

const scratch = scratchFolder();
const START = `"$TRIMTAB" init --domain example.com --repo github.com/example/shop
  npx --no -- trimtab create api --group web --version v1 --kind Site`;
const CHECK = "npm run lint; npm run typecheck; npx biome check; npm test -- --no-file-parallelism";
const COMMIT = `git add --all
  git -c user.name=Test -c user.email=test@example.com -c commit.gpgsign=false commit --quiet --no-verify --message=All`;

let packed: Promise<string> | undefined;
async function tarballIn(folder: string) {
  packed ??= pack(scratch);
  cpSync(await packed, join(folder, "trimtab.tgz"));
  return join(folder, "trimtab.tgz");
}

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
    await shell(repository, `git init --quiet; ${COMMIT}`);
    const commit = (await shell(repository, "git rev-parse HEAD")).trim();
    await shell(tools, 'npm install --prefix . "git+file://$REPOSITORY"', { REPOSITORY: repository });

    await shell(project, `${START}\nnpm install`, { TRIMTAB: join(tools, "node_modules/.bin/trimtab") });
    expect(dependencyOf(project)).toBe(`git+file://${repository}#${commit}`);
    expect(await shell(project, CHECK)).toMatch(/Tests +2 passed \(2\)/);
  },
);

test("from a tarball, every kind of scaffold passes its own checks", { timeout: 900_000 }, async () => {
  const [global, project] = ["global", "from-tarball"].map(folder);
  const tarball = await tarballIn(global);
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

test.skipIf(lacksHistory())(
  "a project of the first release upgrades, and passes the workflow that it gains",
  { timeout: 900_000 },
  async () => {
    const [release, project] = ["release", "upgraded"].map(folder);
    const read = (file: string) => readFileSync(join(project, file), "utf8");
    const head = async () => (await shell(project, "git rev-parse HEAD")).trim();
    const sources = "bin src templates package.json tsconfig.json tsconfig.build.json";
    await shell(ROOT, `git archive ${FIRST_RELEASE} ${sources} | tar -x -C "$RELEASE"`, { RELEASE: release });
    symlinkSync(join(ROOT, "node_modules"), join(release, "node_modules"));
    await shell(
      release,
      "node_modules/.bin/tsc -p tsconfig.build.json --noCheck --declaration false --declarationMap false",
    );
    await shell(project, `git init --quiet; ${START}; ${COMMIT}`, { TRIMTAB: join(release, "bin/trimtab.js") });
    const withoutCrds = await head();
    symlinkSync(release, join(project, "node_modules/trimtab"));
    await shell(project, `npx --no -- trimtab manifests; rm -r node_modules; mkdir vendor; ${COMMIT}`);
    const released = await head();
    const mine = "\nhello:\n\t@echo Hello\n";
    writeFileSync(join(project, "Makefile"), read("Makefile").replace("\ndeps:", `${mine}$&`));

    // An install is slow, so the workflow's own serves the upgrade too.
    const steps = stepsOf(project);
    expect(steps).toHaveLength(5);
    const [install, check, diff, tests, verify] = steps;
    await tarballIn(join(project, "vendor"));
    await shell(project, "npm install --package-lock-only ./vendor/trimtab.tgz");
    await install();
    await shell(project, `npx --no -- trimtab upgrade; ${COMMIT}`);
    expect(read("Makefile")).toContain(mine);
    for (const file of ["Makefile", "Dockerfile", WORKFLOW])
      expect(read(file).replace(mine, "")).toBe(fill(projectTemplates()[file], { name: "upgraded" }));

    expect(await check()).toContain("up to date");
    expect(await diff({ BASE: released })).toContain("No breaking changes");
    const [tested, verified] = await Promise.all([tests(), verify({ BUDGET: "0s" })]);
    expect(tested).toMatch(/Tests +2 passed \(2\)/);
    expect(verified).toContain("crash 1 passed");
    expect(await shell(project, "git status --porcelain")).toBe("");

    expect(await diff({ BASE: "0".repeat(40) })).toContain("No changes against HEAD");
    expect(await diff({ BASE: withoutCrds })).toContain("everything is new");
    writeFileSync(
      join(project, "src/site.ts"),
      read("src/site.ts").replace("spec = z.object({", "$& needed: z.string(),"),
    );
    await expect(check()).rejects.toThrow("These are stale");
    await expect(diff({ BASE: released })).rejects.toThrow("spec.needed: new required field");
  },
);

test.skipIf(lacksTools("actionlint"))(
  "the workflow passes actionlint, may only read, and expands nothing in a shell",
  async () => {
    expect(await shell(scratch, '"$LINT" "$FILE"', { LINT: await tool("actionlint"), FILE: TEMPLATE })).toBe("");
    const { permissions, jobs } = parse(readFileSync(TEMPLATE, "utf8"));
    expect({ ...permissions, ...jobs.test.permissions }).toEqual({ contents: "read" });
    for (const { run, uses } of jobs.test.steps) {
      if (run) expect(run).not.toContain("${{");
      else expect(uses).toMatch(/@[0-9a-f]{40}$/);
    }
  },
);

import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { followPage } from "../support/manual-steps.ts";
import { pack, scratchFolder, shell } from "../support/packed.ts";

const scratch = scratchFolder();

test("the tutorial's steps lead to a tested operator", { timeout: 400_000 }, async () => {
  const env = { TRIMTAB: await pack(scratch) };
  const home = join(scratch, "home");
  const project = join(home, "site-operator");
  mkdirSync(home);

  // The last step needs a node: e2e/tutorial.test.ts takes it.
  const output = await followPage("docs/start/tutorial.md", project, async (commands, heading) =>
    heading.startsWith("7.") ? "" : shell(existsSync(project) ? project : home, commands, env),
  );
  expect(output).toMatch(/Test Files +2 passed \(2\)/);
  expect(readFileSync(join(project, "config/rbac/role.yaml"), "utf8")).toContain("deployments");
  expect(existsSync(join(project, "dist/operator.mjs"))).toBe(true);
});

import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";

const pages = [...readdirSync("."), ...readdirSync("docs").map((file) => `docs/${file}`)].filter((file) =>
  file.endsWith(".md"),
);

test("every block of TypeScript in the docs compiles as a module of its own", { timeout: 120_000 }, () => {
  // Inside the project, so that its packages are found.
  mkdirSync("dist", { recursive: true });
  const folder = mkdtempSync("dist/.docs-");
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const blocks = pages.flatMap((page) =>
    [...readFileSync(page, "utf8").matchAll(/^```ts\n(.*?)^```/gms)].map(([, code], index) => ({
      name: `${basename(page, ".md")}-${index + 1}.ts`,
      code,
    })),
  );
  expect(blocks.length).toBeGreaterThan(10);
  for (const { name, code } of blocks) writeFileSync(join(folder, name), `${code}\nexport {};\n`);
  writeFileSync(
    join(folder, "tsconfig.json"),
    JSON.stringify({ extends: "../../tsconfig.json", include: [], files: blocks.map(({ name }) => name) }),
  );
  const { stdout, status } = spawnSync("node_modules/.bin/tsc", ["-p", folder], { encoding: "utf8" });
  expect(stdout).toBe("");
  expect(status).toBe(0);
});

test("every link between the docs leads somewhere", () => {
  const links = pages.flatMap((page) =>
    [...readFileSync(page, "utf8").matchAll(/\]\((?!https?:|#)([^)#\s]+)/g)].map(([, link = ""]) =>
      join(dirname(page), link),
    ),
  );
  expect(links).toContain("docs/reconciling.md");
  expect(links.filter((link) => !existsSync(link))).toEqual([]);
});

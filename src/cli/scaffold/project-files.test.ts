import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { FIRST_RELEASE, lacksHistory } from "../../../test/support/history.ts";
import { projectTemplates, REVISIONS_FILE, revisions } from "./project-files.ts";
import { fill } from "./templates.ts";

const git = (...args: string[]) => execFileSync("git", args, { encoding: "utf8" });

test("the templates are the last revision: if a change is meant, run `make templates`", () => {
  expect(projectTemplates()).toEqual(revisions().at(-1));
});

test("no template needs a value but the name, which is all that an upgrade knows", () => {
  for (const template of revisions().flatMap(Object.values))
    expect(fill(template, { name: "a" })).not.toMatch(/__\w+__/);
});

test.skipIf(lacksHistory())("a revision never changes, because a project may come from any commit", () => {
  const first = revisions()[0];
  const folder = `${FIRST_RELEASE}:templates/project`;
  const released = git("ls-tree", "-r", "--name-only", folder).match(/^(?!README|src\/).+/gm) ?? [];
  expect(first).toEqual(
    Object.fromEntries(released.map((file) => [file.replace(/^_/, ""), git("show", `${folder}/${file}`)])),
  );
  const all = JSON.parse(readFileSync(REVISIONS_FILE, "utf8"));
  for (const commit of git("log", "--format=%h", "--", REVISIONS_FILE).match(/\w+/g) ?? []) {
    const then = JSON.parse(git("show", `${commit}:templates/revisions.json`));
    expect(all.slice(0, then.length), commit).toEqual(then);
  }
});

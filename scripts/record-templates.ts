// Adds the state of templates/project to templates/revisions.json, so that projects can be upgraded to it and from it.
import { readFileSync, writeFileSync } from "node:fs";
import { projectTemplates, REVISIONS_FILE, revisions } from "../src/cli/scaffold/project-files.ts";

const [last, current] = [revisions().at(-1) ?? {}, projectTemplates()];
const changed = Object.keys({ ...last, ...current }).filter((path) => last[path] !== current[path]);
if (changed.length > 0) {
  const changes = Object.fromEntries(changed.map((path) => [path, current[path]?.split("\n") ?? null]));
  const all = [...JSON.parse(readFileSync(REVISIONS_FILE, "utf8")), changes];
  writeFileSync(REVISIONS_FILE, `${JSON.stringify(all, null, 2)}\n`);
  console.log(`Revision ${all.length} changes ${changed.join(", ")}.`);
}

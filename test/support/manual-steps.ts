import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { ROOT } from "./packed.ts";

/**
 * Follows a page of the manual. A block with a title replaces that file of the project, and `sh` is given to `type`
 * with its section's heading. `console` needs a person, or a cluster of theirs. Returns what the commands printed.
 */
export async function followPage(
  page: string,
  project: string,
  type: (commands: string, heading: string) => Promise<string>,
) {
  const blocks = readFileSync(join(ROOT, page), "utf8").matchAll(
    /^## ([^\n]+)|^```(\w+)(?: title="(.+?)")?\n(.*?)^```/gms,
  );
  let output = "";
  let heading = "";
  for (const [, title, language, file, text] of blocks) {
    heading = title ?? heading;
    if (file) {
      expect(existsSync(join(project, file)), `the scaffold has ${file}`).toBe(true);
      writeFileSync(join(project, file), text);
    } else if (language === "sh") output += await type(text, heading);
  }
  return output;
}

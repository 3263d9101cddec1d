// Trimtab as a user gets it, outside the checkout.
import { execFile } from "node:child_process";
import { cpSync, existsSync, mkdtempSync, readdirSync, realpathSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";
import { afterAll } from "vitest";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));

/** A folder that is removed after the file's tests. Call it at the top of the file. */
export function scratchFolder(): string {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "trimtab-")));
  afterAll(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** Without the checkout's own tools, and without a way to any cluster. */
function userEnvironment() {
  const ours = /^(VITEST|MAKE|MFLAGS|GIT_|KUBERNETES_|TRIMTAB_|FORCE_COLOR|npm_(?!config)|npm_config_local_prefix)/;
  const path = (process.env.PATH ?? "").split(delimiter).filter((folder) => !folder.endsWith("node_modules/.bin"));
  return {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !ours.test(name))),
    PATH: path.join(delimiter),
    KUBECONFIG: join(tmpdir(), "trimtab-no-such-kubeconfig"),
    NO_COLOR: "1",
    npm_config_prefer_offline: "true",
    npm_config_audit: "false",
    npm_config_update_notifier: "false",
  };
}

/** Runs lines as a user would type them. Resolves to all their output, and rejects with it if one fails. */
export function shell(cwd: string, script: string, env: NodeJS.ProcessEnv = {}): Promise<string> {
  return new Promise((resolve, reject) => {
    execFile("sh", ["-ec", script], { cwd, env: { ...userEnvironment(), ...env } }, (error, stdout, stderr) =>
      error ? reject(new Error(`${script}\nfailed:\n${stdout}${stderr}`)) : resolve(stdout + stderr),
    ).stdin?.end();
  });
}

/** The files that a commit of everything would hold. */
export async function copyWorkingTree(to: string): Promise<void> {
  const files = (await shell(ROOT, "git ls-files -z --cached --others --exclude-standard")).split("\0");
  for (const file of files) if (file && existsSync(join(ROOT, file))) cpSync(join(ROOT, file), join(to, file));
}

/** Packs a copy, since packing rewrites the dist/ that other tests are running. Returns the tarball's path. */
export async function pack(scratch: string): Promise<string> {
  const copy = join(scratch, "packed");
  await copyWorkingTree(copy);
  symlinkSync(join(ROOT, "node_modules"), join(copy, "node_modules"));
  await shell(copy, "npm pack --loglevel=error");
  return join(copy, readdirSync(copy).find((file) => file.endsWith(".tgz")) as string);
}

import { type BuildOptions, build } from "esbuild";
import { assertProject, OPERATOR_ENTRY } from "./load.ts";

export const BUNDLE = "dist/operator.mjs";

export function bundleOptions(folder: string): BuildOptions {
  return {
    absWorkingDir: folder,
    stdin: {
      contents: `import operator from "./${OPERATOR_ENTRY}"; await operator.main();`,
      resolveDir: folder,
      sourcefile: "main.js",
    },
    outfile: BUNDLE,
    bundle: true,
    platform: "node",
    format: "esm",
    target: "node20",
    sourcemap: true,
    // CommonJS packages call `require` for Node's own modules.
    banner: {
      js: 'import { createRequire as __createRequire } from "node:module"; const require = __createRequire(import.meta.url);',
    },
    logLevel: "silent",
  };
}

export async function bundle(folder: string): Promise<void> {
  assertProject(folder);
  await build(bundleOptions(folder));
}

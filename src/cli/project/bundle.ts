import { existsSync, readdirSync } from "node:fs";
import { basename, dirname, extname, join } from "node:path";
import { fileURLToPath } from "node:url";
import type { BuildOptions, Plugin } from "esbuild";
import { UsageError } from "../../base/errors.ts";
import { servesWebhooks } from "../../webhook/admission/hooks.ts";
import { EXIT_ERROR } from "../plan/options.ts";
import { compile } from "./build-errors.ts";
import {
  callCertificateProgram,
  certificateProgram,
  noCertificateLibrary,
  noRuleChecks,
  requiredBuiltIns,
} from "./lean.ts";
import { loadOperator, OPERATOR_ENTRY } from "./load.ts";
import { projectsTracingApi, TRACES_FILE, tracesApart } from "./traces-file.ts";

export const BUNDLE = "dist/operator.mjs";
/** A program of its own, so that a running operator holds none of it, and so that it starts before the author's code. */
const PLANNER = "operator-plan.mjs";
const PROGRAMS = "src/bin";

/** Modules of their own, imported first, so that they have run before any definition can allocate or throw. */
const PRELUDES: Record<string, string> = {
  "trimtab:stack-traces": 'import { mapStackTraces } from "./stack-traces.js"; mapStackTraces(import.meta.url);',
  // The planner ends the process, so nothing after this runs.
  "trimtab:plan": `if (process.argv[2] === "plan") await import(new URL("${PLANNER}", import.meta.url)).catch((error) => { console.error(error.message); process.exit(${EXIT_ERROR}); });`,
  "trimtab:engine": 'import { tuneEngine } from "./engine.js"; tuneEngine();',
  "trimtab:traces": 'import { prepareTracing } from "../operator/tracing/load.js"; await prepareTracing();',
};

const prelude: Plugin = {
  name: "prelude",
  setup(build): void {
    build.onResolve({ filter: /^trimtab:/ }, ({ path }) => ({ path, namespace: "prelude" }));
    build.onLoad({ filter: /./, namespace: "prelude" }, ({ path }) => ({
      contents: PRELUDES[path],
      resolveDir: fileURLToPath(new URL("../../base", import.meta.url)),
    }));
  },
};

/** `z` is one object that holds all of Zod, so esbuild cannot see that its fifty translations go unused. */
const englishOnly: Plugin = {
  name: "zod-in-english",
  setup(build): void {
    build.onLoad({ filter: /[\\/]zod[\\/]v4[\\/]locales[\\/]index\.js$/ }, ({ path }) => ({
      contents: 'export { default as en } from "./en.js";',
      resolveDir: dirname(path),
    }));
  },
};

/** Most native packages find their binary through one of these loaders, which would fail only once deployed. */
const noNativeModules: Plugin = {
  name: "no-native-modules",
  setup(build): void {
    const text = "This loads a native module, which cannot be put into one JavaScript file.";
    const advice =
      "Use a package in plain JavaScript. Or load this one with createRequire(import.meta.url), and install it in the image.";
    const refusal = { errors: [{ text, notes: [{ text: advice }] }] };
    build.onLoad({ filter: /\.node$/ }, () => refusal);
    build.onResolve({ filter: /^(bindings|node-gyp-build|(@mapbox\/)?node-pre-gyp)$/ }, () => refusal);
  },
};

function programOptions(folder: string, main: string, outfile: string): BuildOptions {
  return {
    absWorkingDir: folder,
    stdin: { contents: `import "trimtab:stack-traces"; ${main}`, resolveDir: folder, sourcefile: "main.js" },
    outfile,
    bundle: true,
    platform: "node",
    format: "esm",
    target: "node20",
    sourcemap: true,
    sourcesContent: false,
    // Node keeps the whole text in memory. Names are left as they are, for stack traces: shortening them too was
    // measured to gain nothing.
    minifyWhitespace: true,
    lineLimit: 120,
    // CommonJS packages call `require` for Node's own modules.
    banner: {
      js: 'import { createRequire as __createRequire } from "node:module"; const require = __createRequire(import.meta.url);',
    },
    // Native speed-ups that ws and pg try to load, and do without.
    external: ["bufferutil", "utf-8-validate", "pg-native"],
    plugins: [prelude, englishOnly, requiredBuiltIns, noNativeModules, tracesApart],
    logLevel: "silent",
  };
}

export function bundleOptions(folder: string): BuildOptions {
  const main = `import "trimtab:plan"; import "trimtab:engine"; import "trimtab:traces"; import operator from "./${OPERATOR_ENTRY}"; await operator.main();`;
  return programOptions(folder, main, BUNDLE);
}

/** From the copy of Trimtab that the project uses, which need not be this one: they must fit the operator's code. */
const projectsInternals: Plugin = {
  name: "internals",
  setup(build): void {
    build.onResolve({ filter: /^trimtab-internal\// }, async ({ path: wanted, kind, resolveDir }) => {
      const { path, errors } = await build.resolve("trimtab", { kind, resolveDir });
      const file = wanted.slice(wanted.indexOf("/")) + extname(path);
      return errors.length > 0 ? { errors } : { path: join(dirname(path), file) };
    });
  },
};

export function plannerOptions(folder: string): BuildOptions {
  const main = `import { main } from "trimtab-internal/cli/plan/main"; await main(() => import("./${OPERATOR_ENTRY}"));`;
  const options = programOptions(folder, main, `dist/${PLANNER}`);
  // A plan shows no stack traces.
  return {
    ...options,
    sourcemap: false,
    plugins: [projectsInternals, noCertificateLibrary, ...(options.plugins ?? [])],
  };
}

export function tracesOptions(folder: string): BuildOptions {
  const options = programOptions(folder, "", `dist/${TRACES_FILE}`);
  return {
    ...options,
    stdin: { contents: 'export * from "trimtab-internal/operator/tracing/sdk";', resolveDir: folder },
    sourcemap: false,
    // Most of the SDK goes unused, and only its ES modules let that be left out.
    mainFields: ["module", "main"],
    plugins: [projectsInternals, projectsTracingApi(folder), requiredBuiltIns],
  };
}

function otherPrograms(folder: string): BuildOptions[] {
  const files = existsSync(join(folder, PROGRAMS)) ? readdirSync(join(folder, PROGRAMS)) : [];
  return files
    .filter((file) => file.endsWith(".ts") && !/^\.|\.(test|d)\.ts$/.test(file))
    .map((file) => {
      const outfile = `dist/${basename(file, extname(file))}.mjs`;
      if ([BUNDLE, `dist/${PLANNER}`, `dist/${TRACES_FILE}`, `dist/${certificateProgram.file}`].includes(outfile))
        throw new UsageError(`${PROGRAMS}/${file} would replace ${outfile}. Rename it.`);
      return programOptions(folder, `import ${JSON.stringify(`./${PROGRAMS}/${file}`)};`, outfile);
    });
}

/** Writes the operator, its helpers and each program in `src/bin/`, as one file each. Returns their paths. */
export async function bundle(folder: string): Promise<string[]> {
  // A definition that throws would otherwise be found only when the image starts.
  const operator = await loadOperator(folder);
  const main = bundleOptions(folder);
  if (!servesWebhooks(operator)) main.plugins?.push(noCertificateLibrary);
  main.plugins?.push(callCertificateProgram);
  const programs = [main, ...otherPrograms(folder)];
  for (const { plugins } of programs) plugins?.push(noRuleChecks);
  const certificates = programOptions(folder, certificateProgram.main, `dist/${certificateProgram.file}`);
  programs.push(plannerOptions(folder), tracesOptions(folder), { ...certificates, sourcemap: false });
  await Promise.all(programs.map(compile));
  return programs.map(({ outfile }) => outfile as string);
}

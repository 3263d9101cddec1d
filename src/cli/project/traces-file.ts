// OpenTelemetry's SDK goes into a file beside the bundle, because V8 holds all of a file's text, even what never runs.
import type { Plugin } from "esbuild";

export const TRACES_FILE = "operator-traces.mjs";

/** Points the one `import()` of the SDK at that file. */
export const tracesApart: Plugin = {
  name: "traces-apart",
  setup(build): void {
    build.onResolve({ filter: /^\.\/sdk\.[jt]s$/ }, ({ importer }) =>
      /[\\/]operator[\\/]tracing[\\/]load\.[jt]s$/.test(importer)
        ? { path: `./${TRACES_FILE}`, external: true }
        : undefined,
    );
  },
};

/**
 * A copy of the API ignores an SDK that an older copy registered, and the author's may well be newer than Trimtab's.
 * So the SDK is given the author's, if the project has one.
 */
export function projectsTracingApi(folder: string): Plugin {
  return {
    name: "tracing-api",
    setup(build): void {
      build.onResolve({ filter: /^@opentelemetry\/api$/ }, async ({ path, resolveDir }) => {
        if (resolveDir === folder) return undefined;
        const found = await build.resolve(path, { kind: "import-statement", resolveDir: folder });
        return found.errors.length > 0 ? undefined : { path: found.path, sideEffects: found.sideEffects };
      });
    },
  };
}

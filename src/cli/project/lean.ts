// Plugins that keep out of a running operator's memory what it would never use.
import { isBuiltin } from "node:module";
import { fileURLToPath } from "node:url";
import type { Plugin } from "esbuild";

const SELF_SIGNED = fileURLToPath(new URL("../../operator/metrics/self-signed.js", import.meta.url));

/**
 * The library that makes certificates is a quarter of a small bundle. Every operator holds the code that would make them
 * for webhooks and metrics, so that is cut off from it. Then only a call of `applyCertificate` brings it in.
 */
export const noCertificateLibrary: Plugin = {
  name: "no-certificate-library",
  setup(build): void {
    const users = [SELF_SIGNED, fileURLToPath(new URL("../../webhook/certificates/self-signed.js", import.meta.url))];
    build.onResolve({ filter: /base\/certificates\.js$/ }, ({ path, importer }) =>
      users.includes(importer) ? { path, namespace: "no-certificates" } : undefined,
    );
    build.onLoad({ filter: /./, namespace: "no-certificates" }, () => ({
      contents: "export let createAuthority, createServingCertificate;",
    }));
  },
};

/**
 * That library would hold 12 MiB for as long as the operator runs, to make one certificate for its metrics. So a
 * program beside the bundle makes it, and ends.
 */
export const certificateProgram = {
  file: "operator-certificate.mjs",
  main: `import { createSelfSigned } from ${JSON.stringify(SELF_SIGNED)};
    console.log(JSON.stringify(await createSelfSigned(Number(process.argv[2]))));`,
};

export const callCertificateProgram: Plugin = {
  name: "call-certificate-program",
  setup(build): void {
    // NODE_OPTIONS may start a debugger or an agent, which are meant for the operator.
    const contents = `import { execFile } from "node:child_process";
      import { existsSync } from "node:fs";
      import { fileURLToPath } from "node:url";
      import { promisify } from "node:util";
      export async function createSelfSigned(validForMs) {
        const program = fileURLToPath(new URL("${certificateProgram.file}", import.meta.url));
        if (!existsSync(program))
          throw new Error(program + " is missing. Copy all of dist/*.mjs into the image, or give --metrics-cert-dir.");
        const env = { ...process.env, NODE_OPTIONS: "" };
        return JSON.parse((await promisify(execFile)(process.execPath, [program, String(validForMs)], { env })).stdout);
      }`;
    build.onLoad({ filter: /self-signed\.js$/ }, ({ path }) => (path === SELF_SIGNED ? { contents } : undefined));
  },
};

/**
 * The checks of CEL rules need a parser, which would add 115 KB to a bundle and be set up at each start. They have
 * already passed when the definition was loaded, and only the CRDs, which no bundle writes, depend on their result.
 */
export const noRuleChecks: Plugin = {
  name: "no-rule-checks",
  setup(build): void {
    const checks = fileURLToPath(new URL("../../resource/schema/rule-checks.", import.meta.url));
    build.onLoad({ filter: /rule-checks\.[jt]s$/ }, ({ path }) =>
      path.startsWith(checks) ? { contents: "export function checkRules() {}" } : undefined,
    );
  },
};

/**
 * To import one of Node's own modules is to load all that it could ever offer: for `node:http`, a WebSocket client.
 * To require it is to load what is used, and only when the importer runs.
 */
export const requiredBuiltIns: Plugin = {
  name: "required-built-ins",
  setup(build): void {
    build.onResolve({ filter: /^[a-z]/ }, ({ path, kind }) =>
      kind === "import-statement" && isBuiltin(path) ? { path, namespace: "built-in", sideEffects: false } : undefined,
    );
    build.onLoad({ filter: /./, namespace: "built-in" }, ({ path }) => ({
      contents: `module.exports = require(${JSON.stringify(path)});`,
    }));
  },
};

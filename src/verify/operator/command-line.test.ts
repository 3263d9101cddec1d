import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { commandLineOf } from "./command-line.ts";

const PATH = `/tmp/a b/it's "$(echo run)" \`echo run\` * ; \\n`;

function wordsOf(text: string, args: string[] = []) {
  const { script } = commandLineOf(`printf '%s\\n' ${text}`, args);
  const env = {
    TRIMTAB_KUBECONFIG: PATH,
    TRIMTAB_NAMESPACE: "ns",
    TRIMTAB_PORT_1: "1",
    TRIMTAB_PORT_2: "2",
    port: "9",
  };
  return execFileSync("/bin/sh", ["-c", script], { env, encoding: "utf8" }).split("\n").slice(0, -1);
}

test.for([
  ["{kubeconfig}", [PATH]],
  ["--kubeconfig={kubeconfig} -v", [`--kubeconfig=${PATH}`, "-v"]],
  ['"{kubeconfig}"', [PATH]],
  ["'{kubeconfig}'", [PATH]],
  [`"it's \\"{kubeconfig}\\""`, [`it's "${PATH}"`]],
  [`ARGS='-k "{kubeconfig}"'`, [`ARGS=-k "${PATH}"`]],
  ["\\' {namespace} :{port} :{port}", ["'", "ns", ":1", ":2"]],
  // biome-ignore lint/suspicious/noTemplateCurlyInString: it is the shell's
  ["${port} {other} \\{port}", ["9", "{other}", "{port}"]],
] as const)("the value of a placeholder stays text in %s", ([text, words]) => {
  expect(wordsOf(text)).toEqual(words);
});

test("more flags are words of their own, and may hold placeholders", () => {
  expect(wordsOf("run\n", ["a b", "$(it's)", "--port={port}"])).toEqual(["run", "a b", "$(it's)", "--port=1"]);
  expect(commandLineOf("run {port} '{port}'", ["{port}"]).ports).toBe(3);
});

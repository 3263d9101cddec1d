import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { writeFiles } from "../../../test/support/cli.ts";
import { fuzzing } from "../../../test/support/fuzz.ts";
import { type Revision, revisions } from "../scaffold/project-files.ts";
import { fill } from "../scaffold/templates.ts";
import { mergeLines, namesInMakefile } from "./merge-lines.ts";
import { type Choices, type Step, stepsFor } from "./steps.ts";

const WORKFLOW = ".github/workflows/ci.yml";
const json = (value: unknown) => `${JSON.stringify(value, null, 2)}\n`;
const OLD = {
  Makefile: "IMG ?= __name__:latest\n\nbuild:\n\tbuild it\n\npush:\n\tpush it\n",
  ".gitignore": "node_modules/\nold/\n",
  "tsconfig.json": json({ compilerOptions: { target: "es2023", strict: true } }),
  "package.json": json({ name: "__name__", scripts: { test: "vitest" }, devDependencies: { vitest: "^4.1.0" } }),
  "retired.ts": "// Retired.\n",
};
const NEW = {
  Makefile: "IMG ?= __name__:latest\nARCH ?= arm\n\nbuild:\n\tbuild it\n\nimage:\n\tmake it\n\npush:\n\tpush it all\n",
  ".gitignore": "node_modules/\ndist/\n",
  "tsconfig.json": json({ compilerOptions: { target: "es2024", strict: true } }),
  "package.json": json({
    name: "__name__",
    scripts: { test: "vitest", lint: "biome" },
    devDependencies: { vitest: "^4.9.0" },
  }),
  [WORKFLOW]: "on: push\n",
};

const filled = (revision: Revision, name = "shop") =>
  Object.fromEntries(Object.entries(revision).map(([path, text]) => [path, fill(text, { name })]));
const [WAS, IS] = [filled(OLD), filled(NEW)];

function project(changes: Record<string, string | Uint8Array> = {}, history: Revision[] = [OLD, NEW]) {
  const root = mkdtempSync(join(tmpdir(), "trimtab-upgrade-"));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const folder = join(root, "shop");
  writeFiles(folder, { ...filled(history[0]), ...changes });
  const at = (path: string) => join(folder, path);
  const read = (path: string) => readFileSync(at(path), "utf8");
  const plan = (choices?: Choices, known = history) => stepsFor({ folder, name: "shop" }, known, choices);
  const take = (steps: Step[]) => {
    for (const step of steps) {
      if ("saved" in step) writeFiles(folder, { [step.path]: step.saved });
      if (step.do === "remove") rmSync(at(step.path));
    }
  };
  const upgrade = (choices?: Choices, known = history) => {
    const steps = plan(choices, known);
    take(steps);
    return Object.fromEntries(steps.map((step) => [step.path, "why" in step ? `${step.do}: ${step.why}` : step.do]));
  };
  return { root, at, read, plan, take, upgrade, record: () => JSON.parse(read("package.json")).trimtab };
}

test("an untouched project becomes a new one, and a second run has nothing to do", () => {
  const { read, upgrade } = project();
  expect(upgrade()).toMatchObject({ [WORKFLOW]: "create", "retired.ts": "remove" });
  const recorded = json({ ...JSON.parse(IS["package.json"]), trimtab: { scaffold: 2 } });
  for (const [path, text] of Object.entries({ ...IS, "package.json": recorded })) expect(read(path)).toBe(text);
  expect(upgrade()).toEqual({});
});

test.for(revisions().map((_, index) => index + 1))("revision %i of the real scaffold becomes the last", (scaffold) => {
  const all = revisions();
  const made = filled(all[scaffold - 1]);
  const recorded = json({ ...JSON.parse(made["package.json"]), trimtab: { scaffold } });
  const { read, upgrade } = project({ "package.json": recorded }, [made]);
  upgrade({}, all);
  const { "package.json": wanted, ...files } = filled(all.at(-1));
  for (const [path, text] of Object.entries(files)) expect(read(path)).toBe(text);
  expect(JSON.parse(read("package.json"))).toEqual({ ...JSON.parse(wanted), trimtab: { scaffold: all.length } });
});

test.for([
  ["a line of the author's", "Makefile", (text) => text.replace("build:", "build: mine")],
  ["an earlier name", "Makefile", (text) => text.replace("shop", "registry.example.com/store")],
  ["spaces at the end of a line", "Makefile", (text) => text.replace("build it", "build it  ")],
  ["one CRLF", "Makefile", (text) => text.replace("latest\n", "latest\r\n")],
  ["Windows' form", "Makefile", (text) => `\uFEFF${text.replaceAll("\n", "\r\n")}`],
  ["Windows' form", "tsconfig.json", (text) => `\uFEFF${text.replaceAll("\n", "\r\n")}`],
  ["tabs", "tsconfig.json", (text) => text.replaceAll("  ", "\t")],
  ["comments and a last comma", "tsconfig.json", (text) => text.replace("true", "true, // Mine.")],
  ["a removed key", "tsconfig.json", (text) => text.replace(/ *"target.*\n/, "")],
  ["a pattern at the end", ".gitignore", (text) => `${text}!dist/keep\n`],
] as const)("keeps %s in %s", ([, path, edit]) => {
  const { read, upgrade } = project({ [path]: edit(WAS[path]) });
  upgrade();
  expect(read(path)).toBe(edit(IS[path]));
  expect(upgrade()).toEqual({});
});

test("adds no pattern twice, and none that the author removed", () => {
  const { read, upgrade } = project({ ".gitignore": "*.log\nold/\ndist/" });
  upgrade();
  expect(read(".gitignore")).toBe("*.log\ndist/\n");
});

test("keeps a later version of a tool, and a retired file that the author changed", () => {
  const own = { "package.json": WAS["package.json"].replace("4.1.0", "4.10.0"), "retired.ts": "// Mine.\n" };
  const { read, upgrade, record } = project(own);
  expect(upgrade()).not.toHaveProperty(["retired.ts"]);
  expect(JSON.parse(read("package.json"))).toMatchObject({
    scripts: { lint: "biome" },
    devDependencies: { vitest: "^4.10.0" },
  });
  expect(record()).toEqual({ scaffold: 2 });
});

test.for([
  ["both changed line 7", "Makefile", WAS.Makefile.replace("push it", "push mine")],
  ["both changed image", "Makefile", `image: mine\n${WAS.Makefile.replace("push it", "push it all")}`],
  ["both changed ARCH", "Makefile", WAS.Makefile.replace("build:", "ARCH ?= x86\nbuild:")],
  ["both changed line 1", WORKFLOW, "on: mine\n"],
  ["both changed compilerOptions.target", "tsconfig.json", WAS["tsconfig.json"].replace("es2023", "es2020")],
  ["not valid JSON (ValueExpected in line 2)", "tsconfig.json", '{\n"a": }'],
  ["not saved as UTF-8", "Makefile", Buffer.from(`# é\n${WAS.Makefile}`, "latin1")],
  ["larger than 1 MiB", "Makefile", "#\n".repeat(600_000)],
] as const)("holds a file back until it is kept: %s", ([why, path, own]) => {
  const { at, upgrade, record } = project({ [path]: own });
  expect(upgrade()).toMatchObject({ [path]: expect.stringContaining(why), ".gitignore": "update" });
  expect(readFileSync(at(path)).equals(Buffer.from(own))).toBe(true);
  expect(record()).toEqual({ scaffold: 2, behind: { [path]: 1 } });
  expect(upgrade()).toEqual({ [path]: expect.stringContaining(why) });
  upgrade({ keep: [`./${path}`] });
  expect(record()).toEqual({ scaffold: 2 });
  expect(upgrade()).toEqual({});
});

test("a file that is kept takes the changes that do not clash", () => {
  const { read, upgrade } = project({ Makefile: WAS.Makefile.replace("push it", "push mine") });
  upgrade({ keep: ["Makefile"] });
  expect(read("Makefile")).toBe(IS.Makefile.replace("push it all", "push mine"));
});

test.for([
  ["a recipe", (text) => text.replace('--tag "$(IMG)" .', '--pull --tag "$(IMG)" .'), /^docker-build:.*\n.*--pull/m],
  ["a target", (text) => `${text}\nimage:\n\tko build\n`, /^image:\n\tko build/m],
  ["a variable", (text) => `${text}\nBUILD_ARGS = --pull\n`, /^BUILD_ARGS = --pull/m],
] as const)("the real Makefile keeps %s of the author's, and has every other name once", ([, edit, kept]) => {
  const all = revisions();
  const { read, upgrade } = project({ Makefile: edit(filled(all[0]).Makefile) }, all);
  expect(upgrade().Makefile).toContain("hold");
  upgrade({ keep: ["Makefile"] });
  expect(read("Makefile")).toMatch(kept);
  expect(namesInMakefile(read("Makefile")).sort()).toEqual(namesInMakefile(all.at(-1).Makefile).sort());
});

test("a clash in package.json leaves all of it but the record", () => {
  const own = { name: "shop", scripts: { lint: "eslint" }, devDependencies: { vitest: "^4.1.0" } };
  const { read, upgrade } = project({ "package.json": json(own) });
  upgrade();
  expect(read("package.json")).toBe(json({ ...own, trimtab: { scaffold: 2, behind: { "package.json": 1 } } }));
});

test("a file that was held back catches up in a later release, from its own revision", () => {
  const { at, read, upgrade, record } = project({ Makefile: WAS.Makefile.replace("push it", "push mine") });
  upgrade();
  writeFiles(at("."), { Makefile: WAS.Makefile });
  const third = { ...NEW, Makefile: NEW.Makefile.replace("arm", "riscv"), [WORKFLOW]: "on: pull_request\n" };
  upgrade({}, [OLD, NEW, third]);
  expect([read("Makefile"), read(WORKFLOW)]).toEqual([filled(third).Makefile, third[WORKFLOW]]);
  expect(record()).toEqual({ scaffold: 3 });
});

test("a deleted file stays deleted until it is asked for", () => {
  const { at, read, upgrade } = project();
  rmSync(at("Makefile"));
  expect(upgrade().Makefile).toBe("skip: the project no longer has it");
  rmSync(at(WORKFLOW));
  expect(upgrade()).toEqual({});
  upgrade({ restore: ["Makefile"] });
  expect(read("Makefile")).toBe(IS.Makefile);
  expect(() => upgrade({ restore: ["Makefile"] })).toThrow("it is there already");
  expect(() => upgrade({ keep: ["../Makefile"] })).toThrow('not "../Makefile". They are: Makefile');
});

test("writes nothing through a link, or where a file is in a folder's place", () => {
  const linked = project();
  writeFiles(linked.root, { Makefile: WAS.Makefile });
  rmSync(linked.at("Makefile"));
  symlinkSync("../Makefile", linked.at("Makefile"));
  symlinkSync("../nowhere", linked.at(".github"));
  expect(linked.upgrade()).toMatchObject({
    Makefile: "hold: Makefile is a symbolic link",
    [WORKFLOW]: "hold: .github is a symbolic link",
  });
  expect(project({ ".github": "" }).upgrade()[WORKFLOW]).toBe("hold: .github is not a folder");
});

test("a workflow is written only at the root of a repository", () => {
  const { root, at, plan } = project();
  const step = () => plan().find(({ path }) => path === WORKFLOW)?.do;
  mkdirSync(join(root, ".git"));
  expect(step()).toBe("skip");
  writeFiles(at("."), { ".git": "gitdir: elsewhere\n" });
  expect(step()).toBe("create");
});

test("a run that ended after any step is finished by the next", () => {
  const own = { Makefile: WAS.Makefile.replace("build:", "build: mine"), ".gitignore": `${WAS[".gitignore"]}mine\n` };
  const whole = project(own);
  const count = Object.keys(whole.upgrade()).length;
  expect(count).toBe(6);
  for (let taken = 1; taken < count; taken++) {
    const { read, plan, take, upgrade } = project(own);
    take(plan().slice(0, taken));
    upgrade();
    for (const path of Object.keys(NEW)) expect(read(path)).toBe(whole.read(path));
  }
});

test.for([
  ['{ "trimtab": { "scaffold": 3 } }', "has revision 3 of the scaffold, and this Trimtab knows only 2"],
  ['{ "trimtab": { "scaffold": "2" } }', "must be a whole number"],
  ['{ "trimtab": { "behind": { "Makefile": 0 } } }', "must be a whole number"],
  ['{ "trimtab": "yes" }', "must be an object"],
  ["{\n<<<<<<< HEAD\n}", "package.json cannot be read: it is not valid JSON (InvalidSymbol in line 2)"],
])("refuses the record %s", ([text, cause]) => {
  expect(project({ "package.json": text }).plan).toThrow(cause);
});

test("a merge loses no line that the author wrote, and without a clash none that the scaffold added", () => {
  const edits = fc.array(fc.constantFrom("keep", "keep", "keep", "keep", "drop", "change", "add"), { size: "medium" });
  const base = ["a", "", "b", "c", "", "d", "", "e"];
  const edited = (who: string, choices: string[]) =>
    base.flatMap((line, at) => ({ drop: [], change: [who + at], add: [line, who + at] })[choices[at]] ?? [line]);
  const text = (lines: string[]) => lines.map((line) => `${line}\n`).join("");
  const property = fc.property(edits, edits, (authors, scaffolds) => {
    const [own, next] = [edited("own", authors), edited("next", scaffolds)];
    const merged = mergeLines({ base: text(base), own: text(own), next: text(next) });
    const by = (who: string, lines: string[]) => lines.filter((line) => line.startsWith(who));
    expect(by("own", merged.text.split("\n"))).toEqual(by("own", own));
    if (merged.clashes.length > 0) return;
    expect(by("next", merged.text.split("\n"))).toEqual(by("next", next));
    expect(mergeLines({ base: text(base), own: merged.text, next: text(next) }).text).toBe(merged.text);
  });
  fc.assert(property, fuzzing(500));
});

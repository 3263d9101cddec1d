// Decides what an upgrade does to each file, and writes nothing.
// 1. Only what changed in the scaffold since the file's revision is applied, so what the author removed stays removed.
// 2. A file takes all of those changes or none, unless the author has said to keep their side of a clash.
// 3. A change that a file has already is no clash, and the record comes last, so an interrupted run can be repeated.
import { existsSync } from "node:fs";
import { join, posix } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { UsageError } from "../../base/errors.ts";
import { type Revision, whyUseless } from "../scaffold/project-files.ts";
import { fill } from "../scaffold/templates.ts";
import { some } from "../text.ts";
import { mergeJson } from "./merge-json.ts";
import { type Merged, mergeLines, mergeList, namesInMakefile, type Versions } from "./merge-lines.ts";
import { type OwnFile, obstacleTo, readOwnFile } from "./own-file.ts";
import { readRecord, type ScaffoldRecord, withRecord } from "./record.ts";

export const PACKAGE = "package.json";

export interface Project {
  readonly folder: string;
  /** The operator's. */
  readonly name: string;
}

export interface Choices {
  readonly keep?: readonly string[];
  readonly restore?: readonly string[];
}

/** `before` and `after` are the project's file, except under `hold`, where they are the scaffold's. */
export type Step = { readonly path: string; readonly before: string; readonly after: string } & (
  | { readonly do: "create" | "update"; readonly saved: string }
  | { readonly do: "remove" }
  | { readonly do: "skip"; readonly why: string }
  | { readonly do: "hold"; readonly why: string }
);

/** The steps are in the order in which to take them. */
export function stepsFor(project: Project, revisions: readonly Revision[], choices: Choices = {}): Step[] {
  const { file, record } = readPackage(project.folder, revisions.length);
  const latest = revisions.at(-1) as Revision;
  const paths = Object.keys(Object.assign({}, ...revisions));
  const keep = chosen("--keep", choices.keep, paths);
  const restore = chosen("--restore", choices.restore, Object.keys(latest));
  const revisionOf = (path: string): number => record.behind[path] ?? record.scaffold;

  const steps = paths.flatMap((path) => {
    if (restore.includes(path)) return restored(project, path, latest[path] as string);
    const [base, next] = [revisions[revisionOf(path) - 1]?.[path], latest[path]];
    const step = base === next ? undefined : stepFor(project, path, { base, next }, keep.includes(path));
    return step && !(step.do === "hold" && keep.includes(path)) ? step : [];
  });

  const behind = steps.filter((step) => step.do === "hold").map(({ path }) => [path, revisionOf(path)]);
  const reached = { scaffold: revisions.length, behind: Object.fromEntries(behind) };
  const merged = steps.find((step) => step.path === PACKAGE && step.do === "update");
  if (!merged && isDeepStrictEqual(reached, record)) return steps;
  const recorded = update(PACKAGE, file, withRecord(merged?.after ?? file.text, reached));
  return [...steps.filter((step) => step !== merged), recorded];
}

export function readPackage(folder: string, latest: number): { file: OwnFile; record: ScaffoldRecord } {
  try {
    const file = readOwnFile(join(folder, PACKAGE));
    if (!file) throw new SyntaxError("it is not there");
    return { file, record: readRecord(file.text, latest) };
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    throw new UsageError(`${PACKAGE} cannot be read: ${error.message}. Correct it, and try again.`);
  }
}

function chosen(flag: string, given: readonly string[] = [], known: readonly string[]): string[] {
  const paths = given.map((path) => posix.normalize(path));
  const unknown = paths.find((path) => !known.includes(path));
  if (unknown === undefined) return paths;
  throw new UsageError(`${flag} takes a file of the scaffold, and not "${unknown}". They are: ${known.join(", ")}.`);
}

function restored({ folder, name }: Project, path: string, template: string): Step {
  const obstacle = obstacleTo(path, folder) ?? (existsSync(join(folder, path)) && "it is there already");
  if (obstacle) throw new UsageError(`${path} cannot be restored, because ${obstacle}. Move it away, and try again.`);
  const after = fill(template, { name });
  return { path, do: "create", before: "", after, saved: after };
}

function stepFor(
  { folder, name }: Project,
  path: string,
  templates: { readonly base: string | undefined; readonly next: string | undefined },
  keepsOwn: boolean,
): Step | undefined {
  const filled = (name: string): { base: string; next: string } => ({
    base: fill(templates.base ?? "", { name }),
    next: fill(templates.next ?? "", { name }),
  });
  const change = { path, before: filled(name).base, after: filled(name).next };
  const obstacle = obstacleTo(path, folder);
  try {
    const file = existsSync(join(folder, path)) ? readOwnFile(join(folder, path)) : undefined;
    if (!file) {
      if (templates.next === undefined) return undefined;
      const why = templates.base === undefined ? whyUseless(path, folder) : "the project no longer has it";
      if (why) return { ...change, do: "skip", why };
      return obstacle ? { ...change, do: "hold", why: obstacle } : { ...change, do: "create", saved: change.after };
    }
    const versions = { own: file.text, ...filled(nameIn(file.text, templates.base) ?? name) };
    if (templates.next === undefined)
      return versions.own === versions.base && !obstacle ? { ...change, do: "remove" } : undefined;
    const { text, clashes } = merge(path, versions);
    if (clashes.length > 0 && !keepsOwn)
      return { ...change, do: "hold", why: `you and the scaffold both changed ${some(clashes)}` };
    if (text === file.text) return undefined;
    return obstacle ? { ...change, do: "hold", why: obstacle } : update(path, file, text);
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    return { ...change, do: "hold", why: error.message };
  }
}

function merge(path: string, versions: Versions): Merged {
  if (path.endsWith(".json")) return mergeJson(versions);
  if (/^\.(\w+ignore|gitattributes)$/.test(path)) return mergeList(versions);
  return mergeLines(versions, path === "Makefile" ? namesInMakefile : undefined);
}

/** The name that a file was made with, which is not the operator's if that has been renamed. */
function nameIn(text: string, template = ""): string | undefined {
  const [, start, end] = /^(.+)__name__(.*)$/m.exec(template) ?? [];
  if (start === undefined || end === undefined) return undefined;
  const line = text.split(/\r?\n/).find((each) => each.startsWith(start) && each.endsWith(end));
  return line?.slice(start.length, line.length - end.length).match(/^[\w./-]+$/)?.[0];
}

function update(path: string, file: OwnFile, after: string): Step {
  return { path, do: "update", before: file.text, after, saved: file.asSaved(after) };
}

import type { Paint } from "../status/tree.ts";
import { accessLines, activityLines, problemLines, treeLines } from "./layout.ts";
import { type Access, type Activity, type Problem, type Resources, type Status, step, type View } from "./view.ts";

const unpainted: Paint = (_, text) => text;

/** The view as plain lines, each written once: for a pipe, and for the log file. */
export class Lines implements View {
  readonly #write: (text: string) => void;
  #problems: readonly Problem[] = [];
  #trees = new Map<string, string>();

  constructor(access: Access, write: (text: string) => void) {
    this.#write = write;
    this.#print(accessLines(access, Infinity, unpainted));
  }

  add(activity: Activity): void {
    this.#print(activityLines(activity, Infinity, unpainted));
  }

  setStatus({ problems }: Status): void {
    for (const problem of problems) {
      if (!this.#problems.includes(problem)) this.#print(problemLines(problem, Infinity, unpainted));
    }
    if (this.#problems.length > 0 && problems.length === 0) this.add(step("No errors are left"));
    this.#problems = problems;
  }

  setResources({ trees }: Resources): void {
    const texts = new Map(trees.map((tree) => [tree.uid, treeLines(tree, Infinity, unpainted).join("\n")]));
    for (const [uid, text] of texts) if (text !== this.#trees.get(uid)) this.#print([text]);
    this.#trees = texts;
  }

  close(): void {}

  #print(lines: readonly string[]): void {
    this.#write(`${lines.join("\n")}\n`);
  }
}

import { runInNewContext } from "node:vm";
import { pascalCase } from "./syntax.ts";

const MAX_LENGTH = 56;
const JAVASCRIPT_GLOBALS: string[] = runInNewContext("Object.getOwnPropertyNames(globalThis)");

/** What a type can be named after. */
export interface Origin {
  /** The way from the kind to the type, such as `Spec`, `Ports`, `Item`. */
  readonly steps: readonly string[];
  readonly builtIn?: string;
  /** Its name in the file that is being replaced. */
  readonly earlier?: string;
}

/** The names in one file. A type keeps the name that it has in `earlierText`, because the user's code may use it. */
export class Names {
  /** The name of the kind's constant and of its stored objects' type. */
  readonly root: string;
  readonly #topSteps: readonly string[];
  readonly #taken: Set<string>;
  /** The types of the earlier file, each with the text of its members' types. */
  readonly #earlier = new Map<string, Map<string, string>>();

  constructor(kind: string, topSteps: readonly string[], earlierText: string) {
    const name = pascalCase(kind);
    this.root = JAVASCRIPT_GLOBALS.includes(name) ? `${name}Kind` : name;
    this.#topSteps = topSteps;
    this.#taken = new Set([...JAVASCRIPT_GLOBALS, this.root, `${this.root}Input`]);
    const code = earlierText.replace(/^\s*(\/\*\*|\*).*$/gm, "");
    for (const declaration of code.split(/^export type /m).slice(1)) {
      const members = declaration.matchAll(/^\s+readonly ([\w$]+|"[^"]*"|\[key: string\])\??:([^;]*)/gm);
      const types = new Map([...members].map(([, member = "", type = ""]) => [member, type]));
      this.#earlier.set(declaration.slice(0, declaration.indexOf(" ")), types);
    }
  }

  /** The named type that the earlier file has in a member of the type `parent`. */
  earlierAt(parent: string | undefined, member: string): string | undefined {
    const type = this.#earlier.get(parent ?? "")?.get(member) ?? "";
    return type.match(/(?<![\w".])\w+/g)?.find((word) => this.#earlier.has(word));
  }

  /** Takes the earlier name if there is one, and it is still free. */
  keep({ earlier }: Origin): string | undefined {
    if (!earlier || this.#taken.has(earlier)) return undefined;
    this.#taken.add(earlier);
    return earlier;
  }

  /** The kind and the whole way. Where that is too long, the kind and as little of the way's end as is unique. */
  choose({ steps, builtIn }: Origin, suffix: string): string {
    const whole = this.root + steps.join("");
    const ends = steps
      .map((_, index) => steps.slice(-1 - index))
      .filter(([first]) => first !== "Item" && first !== "Value")
      .map((end) => end.join(""));
    // One that starts as a whole way does might be that of a type still to come.
    const short = [...(builtIn ? [builtIn] : []), ...ends]
      .filter((end) => !this.#topSteps.some((top) => end.startsWith(top)))
      .map((end) => this.root + end);
    const isFree = (name: string): boolean => !this.#taken.has(name) && !this.#earlier.has(name);
    let name = [...(whole.length > MAX_LENGTH ? short : []), whole].map((stem) => stem + suffix).find(isFree);
    // Two ways can be spelt alike, as `a.b` and `aB` are.
    for (let count = 2; !name || !isFree(name); count++) name = `${whole}${suffix}_${count}`;
    this.#taken.add(name);
    return name;
  }
}

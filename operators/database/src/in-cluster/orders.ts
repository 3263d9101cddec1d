// What the operator tells a pod. An order is an annotation, so it reaches a pod that has no server, and it ends with
// the pod. A newer one replaces one that has not begun.

/**
 * How a primary commits.
 * - `alone`: by itself, and it starts as the primary again after a restart.
 * - `async`: by itself, while the first standby is being made.
 * - `sync`: with any one standby.
 */
export type Mode = "alone" | "async" | "sync";

export type Command =
  /** Make new data; become the primary of this timeline; change the mode. */
  | { readonly verb: "init" | "promote" | "lead"; readonly timeline: number; readonly mode: Mode }
  /** Be a standby that receives nothing; the same, and then end with the position as the termination message.
   * A primary makes a checkpoint first if it is `planned`. */
  | { readonly verb: "fence" | "report"; readonly timeline: number; readonly planned?: true }
  /** Stream from this primary: as the data is; after pg_rewind, or else a copy; after a copy, keeping the old data. */
  | {
      readonly verb: "follow" | "rewind" | "replace";
      readonly timeline: number;
      readonly address: string;
      readonly uid: string;
    };

export interface Order {
  /** When it was given, in milliseconds, which also tells it from the pod's other orders. */
  readonly id: number;
  readonly verb: string;
  readonly timeline: number;
}

export function formatOrder(id: number, command: Command): string {
  const details = "mode" in command ? [command.mode] : "address" in command ? [command.address, command.uid] : [];
  return [id, command.verb, command.timeline, ...details, ...("planned" in command ? ["planned"] : [])].join(" ");
}

export function parseOrder(text: string | undefined): Order | undefined {
  const [id, verb, timeline] = text?.split(" ") ?? [];
  return verb ? { id: Number(id), verb, timeline: Number(timeline) } : undefined;
}

/** A busy kubelet can miss an annotation until its next sync, a minute later. So it is reminded after 4, 8, 16 and 32 s. */
export function remindersOf({ id }: Order, now: number): number {
  return [4000, 8000, 16_000, 32_000].filter((delay) => now - id >= delay).length;
}

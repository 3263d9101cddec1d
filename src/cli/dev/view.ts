// What `trimtab dev` has to show. A terminal and a pipe each show it in their own way.
import type { Paint, TreeNode } from "../status/tree.ts";

export type Colour = Parameters<Paint>[0];

/** Something that happened. Its text may come from the cluster or the operator, and is cleaned when laid out. */
export interface Activity {
  readonly time: Date;
  readonly mark: string;
  readonly colour: Colour;
  readonly text: string;
  /** They follow on the same line where there is room. */
  readonly notes?: readonly string[];
}

/** What is wrong until a save mends it. */
export interface Problem {
  readonly title: string;
  readonly detail: string;
}

export interface Status {
  readonly name: string;
  readonly state: string;
  readonly colour: Colour;
  readonly problems: readonly Problem[];
}

export interface Resources {
  readonly trees: readonly TreeNode[];
  /** How many resources there are, with or without a tree. */
  readonly total: number;
}

export interface View {
  add(activity: Activity): void;
  setStatus(status: Status): void;
  setResources(resources: Resources): void;
  close(): void;
}

/** Paths with which to work on the cluster from another terminal. */
export interface Access {
  readonly kubeconfig: string;
  readonly kubectl: string;
  readonly log: string;
  /** What is simulated besides the node, if anything. It is shown with the paths, which never scroll away. */
  readonly simulated?: string;
}

/** A step of `trimtab dev` itself. */
export function step(text: string): Activity {
  return { time: new Date(), mark: "»", colour: "bold", text };
}

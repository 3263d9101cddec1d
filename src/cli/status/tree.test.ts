import { expect, test } from "vitest";
import { renderTree, type TreeNode } from "./tree.ts";

const message = "one \u001b[31mtwo\u202e three\nfour, and-a-word-that-is-longer-than-a-narrow-line";
const node = (name: string, children: TreeNode[] = []): TreeNode => ({
  kind: "Pod",
  name,
  uid: name,
  health: "failed",
  summary: "CrashLoopBackOff",
  conditions: [{ type: "Ready", status: "False", reason: "Broken", message, isBad: true }],
  children,
});

test.each([20, 40, 200])("at %i columns no line is too long, and no word of a message is lost", (width) => {
  const lines = renderTree(
    node("root", [node("a-child-with-a-rather-long-name", [node("leaf")]), node("last")]),
    width,
  );
  expect(Math.max(...lines.map((line) => line.length))).toBeLessThanOrEqual(width);
  const text = lines.join("").replace(/[│ ]/g, "");
  expect(text.split("Ready=FalseBroken:onetwothreefour,and-a-word-that-is-longer-than-a-narrow-line")).toHaveLength(5);
  expect(text.split("CrashLoopBackOff")).toHaveLength(5);
});

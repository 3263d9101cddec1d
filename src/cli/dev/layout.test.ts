import fc from "fast-check";
import { expect, test } from "vitest";
import { frame } from "./layout.ts";

const unpainted = (_, text) => text;
const access = { kubeconfig: "/tmp/trimtab-0123456789ab/kubeconfig", kubectl: "/tmp/k", log: "/tmp/l" };
const status = { name: "notes", state: "running the last good code, of 12:00:00", colour: "green", problems: [] };
const node = (name, health, children = [], summary = "") => ({
  kind: "Note",
  name,
  uid: name,
  health,
  summary,
  conditions: [],
  children,
});

test("a frame fits any terminal, and holds no control character from the cluster or the operator", () => {
  const unit = fc.constantFrom("a", "word ", " ", "x".repeat(30), "\n", "\r", "\t", "\x1b[2J", "\x1b", "\x9b", "3 │ ");
  const text = fc.string({ unit, maxLength: 30 });
  const problem = fc.record({ title: text, detail: text });
  const activity = fc.record({ text, notes: fc.array(text, { maxLength: 3 }) });
  const size = fc.tuple(fc.integer({ min: 1, max: 200 }), fc.integer({ min: 1, max: 60 }));
  fc.assert(
    fc.property(size, fc.array(problem), fc.array(activity), fc.array(text), (size, problems, entries, summaries) => {
      const trees = summaries.map((summary) => node("a", "failed", [node("b", "ready", [], summary)], summary));
      const activities = entries.map((entry) => ({ ...entry, time: new Date(0), mark: "·", colour: "dim" }));
      const resources = { trees, total: trees.length };
      const lines = frame({ access, status: { ...status, problems }, resources, activities }, ...size, unpainted);
      expect(lines.length).toBeLessThanOrEqual(size[1]);
      expect(lines.filter((line) => [...line].length > size[0] || /\p{Cc}/u.test(line))).toEqual([]);
    }),
    { seed: 1, numRuns: 300 },
  );
});

test("where room is short, a resource in trouble keeps its children and the rest are counted", () => {
  const healthy = Array.from({ length: 30 }, (_, index) => node(`fine-${index}`, "ready", [node("part", "ready")]));
  const trees = [...healthy, node("sick", "failed", [node("cause", "failed")])];
  const lines = frame({ access, status, resources: { trees, total: 100 }, activities: [] }, 80, 24, unpainted);
  expect(lines.slice(5, 8)).toEqual(["✗ Note/sick", "└─✗ Note/cause", "✓ Note/fine-0"]);
  expect(lines.at(-2)).toBe("and 91 more");
});

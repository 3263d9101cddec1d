// What rests on the benchmark's published run must follow when it is published anew.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { figuresOf } from "../../bench/runtime/report.ts";
import { figure, highestPeak, type Measure, type Results, spreadOf } from "../../bench/runtime/results.ts";
import { parseQuantity } from "../../src/object/quantity.ts";

const read = (path: string) => readFileSync(path, "utf8");
const results: Results = JSON.parse(read("docs/reference/performance.json"));

test("the manual's tables are those of the published trials", () => {
  expect(read("docs/reference/performance.md")).toContain(figuresOf(results).trim());
});

test.for([1000, 10_000, "life"] as const)("the README's ratios at %s are those of the published trials", (size) => {
  const measures: Measure[] = ["convergeSeconds", "cpuSeconds", highestPeak];
  const ratios = measures.map(
    (measure) =>
      spreadOf(results, "trimtab-node24", size, measure).median / spreadOf(results, "go-book", size, measure).median,
  );
  expect(read("README.md")).toContain(
    ` ${[size === "life" ? results.lives : size, ...ratios].map(figure).join(" | ")} |`,
  );
});

test("the generated memory settings fit the peaks on the images' Node", () => {
  const [{ resources }] = parse(read("operators/application/config/manager/manager.yaml")).spec.template.spec
    .containers;
  const inMiB = (quantity: string) => Number(parseQuantity(quantity)) / 2 ** 20;
  const peakAt = (size: number) => spreadOf(results, "trimtab-node24", size, highestPeak).most;
  expect(inMiB(resources.requests.memory)).toBeGreaterThan(peakAt(1000));
  expect(inMiB(resources.limits.memory)).toBeGreaterThan(2 * peakAt(10_000));
});

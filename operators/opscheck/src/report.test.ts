import { expect, test } from "vitest";
import { decodeReport, encodeReport } from "./report.ts";

const results = (count: number, ok: boolean, message: string) =>
  Array.from({ length: count }, (_, index) => ({ name: `${ok}-${index}`, ok, message, duration_ms: 12 }));

test.for([
  { failures: 1, message: "x".repeat(300), named: 1, length: 300 },
  { failures: 20, message: "x".repeat(300), named: 20, length: 80 },
  { failures: 25, message: '"😀'.repeat(150), named: 25, length: 24 },
  { failures: 200, message: "x".repeat(300), named: 46, length: 24 },
])("fits $failures failures into 4 KiB, ahead of what passed", ({ failures, message, named, length }) => {
  const text = encodeReport([...results(100, true, "fine"), ...results(failures, false, message)]);
  expect(Buffer.byteLength(text)).toBeLessThanOrEqual(4096);
  const report = decodeReport(text, 1);
  expect(report).toMatchObject({ total: 100 + failures, failed: failures });
  expect(report?.results.findLastIndex(({ ok }) => !ok)).toBe(named - 1);
  expect([...(report?.results[0]?.message ?? "")]).toHaveLength(length);
});

test.for<[string, unknown, number]>([
  ["null", null, 0],
  ["no checks", { total: 0, failed: 0, results: [] }, 0],
  ["more failures than checks", { total: 1, failed: 2, results: [] }, 1],
  ["a failure that is not counted", { total: 1, failed: 0, results: results(1, false, "") }, 0],
  ["a pass with a failing exit code", { total: 1, failed: 0, results: [] }, 1],
  ["too long a text", { total: 1, failed: 0, results: results(1, true, "x".repeat(5000)) }, 0],
])("takes %s for no report", ([, report, exitCode]) => {
  expect(decodeReport(JSON.stringify(report), exitCode)).toBeUndefined();
});

import { expect, test } from "vitest";
import { GAUGES } from "./metrics.ts";

const copy = (offset: number, beat: number, id = "a") => ({ position: { id, offset }, stamp: { epoch: 1, beat } });
const pods = [
  { name: "master", server: copy(900, 9000), usage: { maxMemory: 0, fileBytes: 30 }, capacity: 100 },
  { name: "behind", server: copy(400, 3000), usage: { maxMemory: 50, fileBytes: 30 } },
  { name: "asked-later", server: copy(950, 9000) },
  { name: "of-an-old-master", server: copy(1, 1000, "b") },
  { name: "empty", server: {} },
  { name: "silent", capacity: 100 },
];

test.for([
  ["replication_lag_bytes", "master", { behind: 500, "asked-later": 0 }],
  ["replication_lag_seconds", "master", { behind: 6, "asked-later": 0, "of-an-old-master": 8 }],
  ["replication_lag_seconds", "silent", {}],
  ["replication_lag_bytes", undefined, {}],
  ["memory_max_bytes", "master", { behind: 50 }],
  ["disk_free_bytes", "master", { master: 70 }],
])("%s, when the master is %s, has only what was observed", ([name, master, values]) => {
  expect(Object.fromEntries(GAUGES[`rediscache_${name}`].values({ master, pods }))).toEqual(values);
});

import { expect, test } from "vitest";
import { scaleOf } from "../backup/scale.ts";
import type { Database } from "../database.ts";
import { liveFilesOf, startUpFilesOf } from "../in-cluster/settings.ts";
import { parameterSetOf } from "./parameters.ts";
import { resourcesOf } from "./size.ts";

type Spec = Database["spec"];
type Parameters = Spec["parameters"];
const specOf = (fields: Partial<Spec>) =>
  ({ engine: "postgres", instanceSize: "small", storageGB: 1, ...fields }) as Spec;
const linesOf = (fields: Partial<Spec>) => parameterSetOf(specOf(fields)).file.split("\n").slice(1, -1);

test.for<[Spec["engine"], Parameters, string[]]>([
  ["postgres", { TimeZone: "Europe/Oslo", work_mem: 4096 }, ["timezone = 'Europe/Oslo'", "work_mem = '4096'"]],
  ["postgres", { search_path: '"$user", it\'s\\\nfsync' }, [String.raw`search_path = '"$user", it''s\\\nfsync'`]],
  ["postgres", { log_line_prefix: "'%u' on '%d'" }, ["log_line_prefix = '''%u'' on ''%d'''"]],
  ["postgres", { max_connections: 50 }, ["max_connections = '50'", "superuser_reserved_connections = '5'"]],
  ["mysql", { "Tmp-Table-Size": "4MB", slow_query_log: "True" }, ['slow_query_log = "ON"', "tmp_table_size = 4194304"]],
  ["mysql", { sql_mode: 'a"\\\n#' }, [String.raw`sql_mode = "a\"\\\n#"`]],
])("%s writes %j as text", ([engine, parameters, lines]) => {
  expect(linesOf({ engine, parameters })).toEqual(lines);
});

test("pg_stat_statements is preloaded beside the spec's own libraries", () => {
  const parameters = { shared_preload_libraries: "auto_explain, pg_stat_statements" };
  expect(linesOf({ parameters, extensions: ["pg_stat_statements"] })).toEqual([
    "shared_preload_libraries = 'pg_stat_statements,auto_explain'",
  ]);
});

test.for<[Spec["engine"], Parameters, string]>([
  ["postgres", { Synchronous_Commit: "off" }, "synchronous_commit cannot be set"],
  ["postgres", { "include-dir": "/volume" }, "include_dir cannot be set"],
  ["postgres", { archive_command: "true" }, "cannot be set"],
  ["postgres", { "trimtab.mode": "alone" }, "cannot be set"],
  ["postgres", { shared_preload_libraries: "/volume/mine" }, "plain names"],
  ["postgres", { work_mem: "1MB", WORK_MEM: "2MB" }, "given twice"],
  ["postgres", { application_name: "a\0b" }, "control character"],
  ["postgres", { search_path: "'app, public'" }, "without the single quotes"],
  ["mysql", { sql_mode: "'ANSI'" }, "without the single quotes"],
  ["postgres", { max_connections: 3 }, "at least 20"],
  ["postgres", { shared_buffers: "0x7fffff" }, "must be a number"],
  ["postgres", { max_wal_size: "1GB" }, "a quarter of spec.storageGB"],
  ["mysql", { "loose-innodb-flush-log-at-trx-commit": 0 }, "cannot be set"],
  ["mysql", { init_connect: "DO 1" }, "cannot be set"],
  ["mysql", { max_allowed_packet: "1M" }, "at least 67108864"],
])("no %s pod gets to try %j", ([engine, parameters, fault]) => {
  expect(parameterSetOf(specOf({ engine, parameters }))).toMatchObject({
    file: "",
    fault: expect.stringContaining(fault),
  });
});

test.for<[Spec["engine"], Parameters]>([
  ["postgres", { shared_buffers: "1GB" }],
  ["postgres", { shared_buffers: 131_072 }],
  ["postgres", { maintenance_work_mem: "400MB" }],
  ["mysql", { innodb_buffer_pool_size: "1G" }],
])("for %s, %j is too much for a small server and fits a medium one", ([engine, parameters]) => {
  const small = parameterSetOf(specOf({ engine, parameters }));
  expect(small.fault).toMatch(new RegExp(`^${Object.keys(parameters ?? {})} needs a memory limit of at least`));
  expect(parameterSetOf(specOf({ engine, parameters, instanceSize: "medium" }))).toMatchObject({
    id: small.id,
    fault: undefined,
  });
});

test.for<[Spec["engine"], string]>([
  [
    "postgres",
    `search_path log_temp_files log_min_duration_statement checkpoint_timeout wal_compression hot_standby_feedback jit
    effective_io_concurrency autovacuum_naptime track_io_timing default_statistics_target auto_explain.log_analyze`,
  ],
  ["mysql", "sql_mode innodb_file_per_table log_error_verbosity local_infile transaction_isolation default_time_zone"],
])("the usual parameters of %s are allowed", ([engine, names]) => {
  const parameters = Object.fromEntries(names.split(/\s+/).map((name) => [name, 1]));
  expect(parameterSetOf(specOf({ engine, parameters })).fault).toBeUndefined();
});

test("parameters are no part of the pods' template", () => {
  expect(startUpFilesOf(specOf({ parameters: { max_connections: 50 } }))).toEqual(startUpFilesOf(specOf({})));
});

test.for<[Spec["resources"], string]>([
  [undefined, "50m 512Mi 1 512Mi"],
  [{ limits: { memory: "3Gi" } }, "50m 3Gi 1 3Gi"],
  [{ requests: { memory: "3Gi", cpu: 4 } }, "4 3Gi 4 3Gi"],
  [{ requests: { memory: "1Gi" }, limits: { memory: "3Gi", cpu: "20m" } }, "20m 1Gi 20m 3Gi"],
])("the resources %j come to %s", ([resources, expected]) => {
  const { requests, limits } = resourcesOf(specOf({ resources }));
  expect([requests.cpu, requests.memory, limits.cpu, limits.memory].join(" ")).toBe(expected);
});

test("the defaults are whole numbers that derive from any limit", () => {
  const resources = { limits: { memory: "3G", cpu: "1500m" } };
  const [postgres, mysql] = [specOf({ resources }), specOf({ resources, engine: "mysql" })].map(startUpFilesOf);
  expect(postgres?.["postgresql.conf"]).toContain("shared_buffers = 715MB");
  expect(mysql?.["my.cnf"]).toContain("innodb-buffer-pool-size = 1024M");
  expect(`${postgres?.["postgresql.conf"]}${postgres?.["process-kilobytes"]}${mysql?.["my.cnf"]}`).not.toMatch(
    /\d\.\d/,
  );
});

test.for([1, 100, 1000, 5000])("a dump as large as a volume of %i GiB fits its upload and its time", (storageGB) => {
  const { partMegabytes, deadlineSeconds } = scaleOf(specOf({ storageGB }));
  expect(partMegabytes * 10_000).toBeGreaterThan(storageGB * 1024);
  expect(deadlineSeconds * 3).toBeGreaterThan(storageGB * 1024);
  expect(Number(liveFilesOf(specOf({ storageGB }))["wal-megabytes"])).toBeLessThanOrEqual(32_768);
});

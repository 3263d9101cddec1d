// One scenario of each check, for the examples and for the operators that need no real pods.
// `make verify` in an operator's folder runs every scenario.
import { join } from "node:path";
import { startCluster, verify } from "trimtab/testing";
import { afterAll, test, vi } from "vitest";
import addOn from "../../examples/add-on/src/operator.ts";
import addOnSettings from "../../examples/add-on/test/verify.config.ts";
import costCenter from "../../examples/cost-center/src/operator.ts";
import costCenterSettings from "../../examples/cost-center/test/verify.config.ts";
import dnsRecord from "../../examples/dns-record/src/operator.ts";
import dnsRecordSettings from "../../examples/dns-record/test/verify.config.ts";
import foo from "../../examples/foo/src/operator.ts";
import scheduledJob from "../../examples/scheduled-job/src/operator.ts";
import scheduledJobSettings from "../../examples/scheduled-job/test/verify.config.ts";
import secretCopy from "../../examples/secret-copy/src/operator.ts";
import secretCopySettings from "../../examples/secret-copy/test/verify.config.ts";
import application from "../../operators/application/src/operator.ts";
import opscheck from "../../operators/opscheck/src/operator.ts";
import opscheckSettings from "../../operators/opscheck/test/verify.config.ts";
import webapp from "../../operators/webapp/src/operator.ts";
import webappSettings from "../../operators/webapp/test/verify.config.ts";
import { ROOT } from "../support/cli.ts";

const OPERATORS = [
  { folder: "application", operator: application, settings: {} },
  { folder: "webapp", operator: webapp, settings: webappSettings },
  { folder: "opscheck", operator: opscheck, settings: opscheckSettings },
];

// The `telling` check passes only if the sample has really been put to work.
const EXAMPLES = [
  { folder: "secret-copy", operator: secretCopy, settings: secretCopySettings, telling: "drift" },
  { folder: "foo", operator: foo, settings: {}, telling: "drift" },
  { folder: "dns-record", operator: dnsRecord, settings: dnsRecordSettings, telling: "effect" },
  { folder: "cost-center", operator: costCenter, settings: costCenterSettings, telling: "crash" },
  { folder: "add-on", operator: addOn, settings: addOnSettings, telling: "drift" },
  // No run falls due, so its fields have no effect that verify could see.
  {
    folder: "scheduled-job",
    operator: scheduledJob,
    settings: scheduledJobSettings,
    telling: "crash",
    warns: "effect",
  },
];

// A cluster of their own, since SecretCopy and OpsCheck reach every namespace.
const crds = [...OPERATORS, ...EXAMPLES].flatMap(({ operator }) => operator["~definition"].resources);
const cluster = await startCluster({ crds, context: false });
afterAll(() => cluster.stop());

// The operators run in this process, which must hold their `env` itself.
vi.stubEnv("DNS_TOKEN", dnsRecordSettings.env.DNS_TOKEN);
vi.setConfig({ testTimeout: 600_000 });

async function verified(parent: string, { folder, operator, settings }) {
  const samples = [join(ROOT, parent, folder, "config/samples")];
  const report = await verify<unknown>(operator, { ...settings, cluster, samples, budget: 0, keepNamespaces: true });
  report.assertPassed();
  return report;
}

test.concurrent.for(EXAMPLES)("$folder passes verify", async (example, { expect }) => {
  const report = await verified("examples", example);
  expect(report.warnings.filter(({ check }) => check !== example.warns)).toEqual([]);
  expect(
    report.passed.map(({ check }) => check),
    String(report),
  ).toEqual(expect.arrayContaining(["settles", "events", "deletion", example.telling]));
});

test.for(OPERATORS)("$folder passes", async (project, { expect }) => {
  const report = await verified("operators", project);
  expect(report.warnings).toEqual([]);
  expect(report.passed.length, String(report)).toBeGreaterThanOrEqual(7);
});

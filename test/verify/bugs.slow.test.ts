// Each operator in bugs/ has one bug, which one check must catch, and a mended twin, which must pass it.
// ALL_CHECKS=1 takes each twin through every check instead, which takes minutes.
import { type CheckName, verify } from "trimtab/testing";
import { beforeAll, describe, expect, test, vi } from "vitest";
import { sharedCluster } from "../support/cluster.ts";
import { cloud } from "./bugs/support/cloud.ts";

// A scenario's id runs only that scenario, which is much cheaper than its whole check.
const BUGS: [file: string, checkOrScenario: string, says: RegExp, more?: { check?: CheckName; spec?: object }][] = [
  // The slowest, so it starts first.
  ["stuck-finalizer", "deletion/sample/plain", /finalizer sticks/],
  ["timestamp-in-template", "settles", /never stops writing/],
  ["random-name", "settles/sample/restart-after-create", /restart makes the operator write again/],
  ["regenerated-password", "settles/sample/restart-after-create", /write again: apply secrets/],
  ["made-before-recorded", "crash", /outside state differs/],
  ["state-in-memory", "crash", /ConfigMap sample-alder is left over/],
  ["unrepeatable-cleanup", "crash", /Share sample is left over/],
  ["first-child-as-proof", "crash/sample/create/after:apply:configmaps:sample-key:1", /sample-certificate is missing/],
  ["leaked-claim", "crash/sample/scale-back/after:apply:statefulsets:sample:1", /Claim data-sample-1 is left over/],
  ["swallowed-error", "errors/sample/create/before:apply:configmaps:sample:1", /ConfigMap sample is missing/],
  ["stale-read", "events/sample/create/late:inputs", /status\.key/],
  ["edge-triggered", "events/sample/change/lost:others", /conditions\[Ready\]/],
  ["past-as-present", "events/sample/change/lagging-server", /Acting on the past, the operator deleted Secret sample/],
  ["created-once", "drift", /was edited/],
  ["generation-shortcut", "drift/sample/delete:Service:sample", /Service sample is missing/],
  ["merged-with-live", "drift/sample/key:ports:Service:sample", /was edited.*Duplicate value: "http"/s],
  ["merged-with-live", "drift/sample/arm:readinessProbe:Deployment:sample", /was edited.*more than 1 handler/s],
  ["forgotten-prune", "history/sample/spec.expose:away", /Service sample is left over/],
  ["selector-from-spec", "history/sample/spec.version:away", /change stalls.*spec\.selector/],
  ["merged-labels", "history/sample/spec.team:away", /differs at metadata\.labels\.team/],
  ["ignored-field", "effect", /spec\.logLevel changes nothing/],
  ["ready-too-early", "honesty/sample/pods-never-start:Deployment:sample", /Ready while .* has no pod that runs/],
  ["ready-on-old-pods", "honesty/sample/failed-upgrade", /Ready while Deployment sample cannot start its new pods/],
  ["leaked-disk", "deletion/sample/plain", /outside state differs/],
  ["invalid-child", "effect/sample/spec.expose", /fails again and again.*NodePort/s, { check: "specs" }],
  ["invalid-child", "specs/sample/choice:1", /fails again and again.*NodePort/s],
  ["text-as-label", "specs/sample/odd", /but with {"spec":{"team":"Two words: é!"}}.*metadata\.labels/s],
  ["assumed-field", "specs/sample/bare", /{"backup":null}.*reading 'bucket'/s],
  ["name-as-service", "names/sample/longest", /longest name \(253 characters\).*no more than 63/s],
  ["name-as-service", "names/sample/dots", /a name with a dot.*Service "sample.v2" is invalid/s],
  ["fixed-name", "neighbours/sample/plain", /works alone, but not.*ConfigMap \S*settings already exists/s],
  ["shared-selector", "neighbours/sample/plain", /Service sample also selects the pods of .* Deployment other-sample/],
  ["unheard-secret", "inputs/sample/change:Secret:login", /keep the old value of key password of Secret login/],
  ["unheard-secret", "inputs/sample/delete:Secret:login", /stays Ready without Secret login/],
  ["unheard-settings", "inputs/sample/life", /keep the old value of ConfigMap sample/],
  ["stale-copy", "inputs/sample/change:Secret:login", /Secret sample differs at data\./],
  [
    "leaked-password",
    "secrets/sample/life",
    /(?=.*Feed sample, status\.url)(?=.*an Event)(?=.*the log)(?=.*ConfigMap sample, data\.url)/s,
  ],
  [
    "leaked-password",
    "secrets/sample/refused:ConfigMap:sample",
    /key password of Secret login.*Cannot publish \S+:<secret>@/s,
    { spec: { leak: "in-errors" } },
  ],
  ["waits-before-update", "recovery/sample/failed-upgrade", /taken back, Deployment sample differs at .*image/],
  ["failure-is-final", "recovery/sample/missing:spec.secretName", /taken back.*The import has failed/s],
  ["uid-in-selector", "restore/sample/with-status", /After a restore.*spec\.selector/s],
  ["status-as-proof", "restore/sample/without-status", /key of Secret sample has a new value/],
];

// A run mostly waits, to be sure that a state lasts.
vi.setConfig({ maxConcurrency: 12, testTimeout: 600_000 });

const cluster = await sharedCluster();
const pairs = await Promise.all(
  BUGS.map(async ([file, where, says, { check = where.split("/")[0], spec } = {}]) => {
    const planted = (await import(`./bugs/${file}.ts`)).default;
    const samples = planted.samples.map((each) => (each.spec && spec ? { ...each, spec } : each));
    const only = where.includes("/") ? { replay: where } : { checks: [where] };
    return { ...planted, file, where, says, check, samples, only };
  }),
);
// All at once, as each install restarts the controller manager.
beforeAll(() => cluster.install(...new Set(pairs.map(({ resource }) => resource))));

const outside = ({ namespace }: { namespace: string }) => cloud(namespace).sizes();

const common = { cluster, outside, keepNamespaces: true };

describe.for(pairs)("$file", { concurrent: true }, ({ check, says, buggy, mended, samples, only }) => {
  test(`is caught by ${check}`, async () => {
    const report = await verify(buggy, { ...common, samples, ...only });
    // A field without effect may be meant, so that is a warning.
    const caught = (check === "effect" ? report.warnings : report.findings).filter((each) => each.check === check);
    const texts = caught.map(({ summary, steps, diff }) => [summary, ...steps, diff].join("\n"));
    expect(texts, String(report)).toContainEqual(expect.stringMatching(says));
    expect(String(report), "It shows no secret value.").not.toMatch(/:secret\w*@/);
  });

  test("passes when mended", async () => {
    const report = await verify(mended, { ...common, samples, ...(!process.env.ALL_CHECKS && only) });
    expect([...report.findings, ...report.warnings, ...report.unexplored], String(report)).toEqual([]);
    expect(report.passed, String(report)).not.toEqual([]);
  });
});

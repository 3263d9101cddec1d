import { milliseconds } from "../base/duration.ts";
import { UsageError } from "../base/errors.ts";
import { valueAt } from "../base/json.ts";
import type { Operator } from "../operator/define-operator.ts";
import { startCluster } from "../testing/control-plane/start-cluster.ts";
import { Guest } from "./cluster/guest.ts";
import { Testbed } from "./cluster/testbed.ts";
import { apartFrom, readCrds } from "./inputs/crds.ts";
import { assertHintsFit } from "./inputs/hints.ts";
import { loadSamples, type Sample } from "./inputs/samples.ts";
import { factsOfCommand } from "./operator/of-command.ts";
import { factsOfDefinition } from "./operator/of-definition.ts";
import { assertValid, CHECKS, type OperatorCommand, type VerifyOptions } from "./options.ts";
import { plan } from "./plan.ts";
import { coverageOf } from "./report/coverage.ts";
import { Judge } from "./report/judge.ts";
import { type Results, type ScenarioNote, VerifyReport } from "./report/report.ts";
import { Refused, Violation } from "./report/verdict.ts";
import { stallOf } from "./state/snapshot.ts";
import { lackOf } from "./trial/needs.ts";
import { idOf, type Scenario } from "./trial/scenario.ts";
import { Subject } from "./trial/subject.ts";

/**
 * Takes each sample through create, change and delete, then disturbs the operator in many ways and compares how each
 * run ends. It resolves whatever it finds: call `assertPassed` on the report to fail a test.
 */
export async function verify<Deps>(
  operator: Operator<Deps> | OperatorCommand,
  options: VerifyOptions<NoInfer<Deps>> = {},
): Promise<VerifyReport> {
  assertValid(options);
  const began = performance.now();
  const { seed = 1, budget = "10m" } = options;
  const given = await readCrds(options.crds ?? []);
  const facts =
    "~definition" in operator ? factsOfDefinition(operator, options) : await factsOfCommand(operator, given, options);
  const crds = apartFrom(facts.ownCrds, given);
  const all = await loadSamples(facts, options.samples ?? ["config/samples"]);
  assertHintsFit(options, all);
  const samples = chosen(all, options.replay);
  // In an existing cluster, even the CRDs must be installed by the guest.
  const early = process.env.TRIMTAB_TEST_CONTEXT ? [] : [...facts.ownCrds, ...crds];
  const host = options.cluster ?? (await startCluster({ crds: early }));
  const guest = host.handle.existing ? new Guest(host) : undefined;
  const cluster = guest?.cluster ?? host;
  const testbed = new Testbed(cluster, facts, options, guest);
  const deadline = began + milliseconds(budget);
  const judge = new Judge(seed, deadline);
  const subjects: Subject[] = [];
  try {
    if (options.cluster || guest) await cluster.install(...crds);
    await testbed.install();
    const prepared: Sample[] = [];
    for (const sample of samples) prepared.push(await testbed.prepare(sample));
    await guest?.assertNoOtherOperator(prepared);
    await testbed.tryTwo();
    for (const sample of prepared) subjects.push(...(await record(testbed, judge, sample, seed)));
    assertReadinessIsSeen(subjects, options);
    const isReplayed = options.replay && (subjects.length === 0 || options.replay.endsWith(`/${UNDISTURBED}`));
    await explore(testbed, judge, isReplayed ? [] : plan(subjects, seed, options), deadline);
    testbed.signal.throwIfAborted();
  } catch (error) {
    throw testbed.signal.aborted ? testbed.signal.reason : error;
  } finally {
    await testbed
      .close()
      .finally(() => guest?.leave())
      .finally(() => options.cluster ?? host.stop());
  }
  const { results } = judge;
  if (!options.replay) results.skipped.push(...unplanned(subjects, results, options));
  const remarks = testbed.whyInTurns ? [`Scenarios ran one at a time, because ${testbed.whyInTurns}.`] : [];
  if (host.handle.simulatedControllers) remarks.push(SIMULATED);
  const coverage = coverageOf({ samples, subjects, results, options, remarks });
  return new VerifyReport(facts.name, seed, Math.round(performance.now() - began) / 1000, results, coverage);
}

/** A misspelt rule would only skip the checks that need it. */
function assertReadinessIsSeen(subjects: readonly Subject[], { ready, replay }: VerifyOptions): void {
  const resources = subjects.map((subject) => subject.endOf("create").resource);
  if (!ready || replay || resources.length === 0 || resources.some((each) => subjects[0]?.readiness.read(each))) return;
  const status = JSON.stringify(valueAt(resources[0], ["status"]) ?? {}).slice(0, 500);
  throw new UsageError(
    `ready: No sample shows ${ready} for its current generation. The first has the status ${status}`,
  );
}

/** A check that planned nothing for a sample must not pass in silence. */
function unplanned(subjects: readonly Subject[], results: Results, { checks = CHECKS }: VerifyOptions): ScenarioNote[] {
  const ids = Object.values(results).flatMap((notes: ScenarioNote[]) => notes.map(({ scenario }) => scenario));
  return subjects.flatMap((subject) =>
    checks
      .filter((check) => !ids.some((id) => id.startsWith(idOf(check, subject, ""))))
      .map((check) => ({
        check,
        scenario: idOf(check, subject, "all"),
        reason: lackOf(subject, "children") ?? "The undisturbed run gave the check nothing to try.",
      })),
  );
}

const SIMULATED = "Garbage collection, rollouts and scheduling were simulated. Only etcd and the API server were real.";
const UNDISTURBED = "undisturbed";

function chosen(samples: readonly Sample[], replay: string | undefined): readonly Sample[] {
  if (!replay) return samples;
  const named = samples.filter(({ id }) => id === replay.split("/")[1]);
  if (named.length > 0) return named;
  throw new UsageError(`There is no scenario ${replay}. Copy the whole command from the finding.`);
}

/** Gives nothing if the sample goes wrong even undisturbed, since there is then nothing to compare with. */
async function record(testbed: Testbed, judge: Judge, sample: Sample, seed: number): Promise<Subject[]> {
  const subject = new Subject(testbed, sample, seed);
  const id = idOf("settles", subject, UNDISTURBED);
  const skipAll = (reason: string): [] => {
    for (const check of testbed.options.checks ?? CHECKS)
      judge.results.skipped.push({ check, scenario: idOf(check, subject, "all"), reason });
    return [];
  };
  if (sample.manifest.apiVersion !== sample.kind.apiVersion)
    return skipAll(`No conversion is served, so only samples of ${sample.kind.apiVersion} are verified.`);
  // What was recorded with less room or time than the operator turns out to need tells nothing.
  const setting = (): string => [testbed.whyInTurns, testbed.everywhere, testbed.hasRealNodes].join();
  const atFirst = setting();
  const isOutdated = (): boolean => setting() !== atFirst;
  try {
    await subject.record(false).catch((error) => {
      if (!(error instanceof Violation)) throw error;
      if (isOutdated()) return;
      return subject.record(true);
    });
  } catch (error) {
    if (error instanceof Refused) throw new UsageError(error.message);
    if (!(error instanceof Violation)) throw error;
    judge.report({ check: "settles", id }, error);
    return skipAll("The sample goes wrong even when nothing is disturbed.");
  }
  if (!isOutdated() && stallOf(subject.endOf("create").resource)?.reason === "NamespaceNotWatched") testbed.widen();
  if (isOutdated()) return record(testbed, judge, sample, seed);
  const { checks = CHECKS, replay = id } = testbed.options;
  if (checks.includes("settles") && replay === id) judge.results.passed.push({ check: "settles", scenario: id });
  return [subject];
}

async function explore(testbed: Testbed, judge: Judge, rounds: readonly Scenario[][], deadline: number): Promise<void> {
  const queue = rounds.flat();
  const total = queue.length;
  const later = total - (rounds[0]?.length ?? 0);
  let done = 0;
  const tell = (): void => testbed.options.onProgress?.({ done, total, findings: judge.results.findings.length });
  const work = async (): Promise<void> => {
    while (queue.length > (performance.now() < deadline ? 0 : later)) {
      await judge.run(queue.shift() as Scenario).catch((error) => {
        queue.length = 0;
        throw error;
      });
      done += 1;
      tell();
    }
  };
  tell();
  // Every worker has ended before a failure takes the cluster away.
  const ends = await Promise.allSettled(Array.from({ length: testbed.concurrency }, work));
  for (const end of ends) if (end.status === "rejected") throw end.reason;
  judge.results.unexplored.push(...queue.map(({ check, id }) => ({ check, scenario: id })));
}

import { expect, test } from "vitest";
import { decide, vouchedFor } from "./decide.ts";
import { readersOf } from "./readers.ts";
import type { Replication } from "./replication-record.ts";
import type { Member, Observed, Server } from "./state.ts";

const NOW = Date.UTC(2030, 0);
const ago = (seconds: number) => NOW - seconds * 1000;
const since = (seconds: number) => new Date(ago(seconds)).toISOString();

type Pod = Partial<Member> | undefined;
const SERVER = {
  systemId: "1",
  source: "a",
  timeline: 2,
  lsn: 100n,
  finished: 0,
  streaming: false,
  idle: false,
  history: [],
  acknowledgers: 0,
};
const standby = (server: Partial<Server>, pod?: Pod): Pod => ({
  server: { ...SERVER, mode: "standby", ...server },
  ...pod,
});
const primary = (server?: Partial<Server>, pod?: Pod) =>
  standby({ mode: "sync", history: [{ timeline: 1, lsn: 50n }], ...server }, { routed: true, ...pod });
const following = (pod?: Pod) => standby({ follows: 2, streaming: true }, pod);
const misled = standby({ follows: 2, streaming: true, source: "b" });
const orphaned = standby({ follows: 2, idle: true });
const fenced = (lsn: bigint, timeline = 2, pod?: Pod) => standby({ lsn, timeline, idle: true }, pod);
const reported = (pod: Pod) =>
  standby({ idle: true, finished: 7 }, { order: { id: 7, verb: "report", timeline: 2 }, ...pod });
const silent: Pod = {};
const gone = undefined;
const blank: Pod = { volume: "empty", ready: false };
const closed = (seconds: number): Pod => ({ closed: true, ready: false, startedAt: ago(seconds) });
const outdated = { outdated: true };

function seeing(pods: Pod[], record: Partial<Replication> = {}, rest: Partial<Observed> = {}): Observed {
  const members = pods.length;
  const usual = {
    volume: "data",
    startedAt: ago(30),
    ready: true,
    routed: false,
    terminating: false,
    outdated: false,
  } as const;
  return {
    ...{ now: NOW, name: "db", engine: "postgres", claimed: [], replicas: members, wanted: members },
    record: {
      state: "Serving",
      since: since(10),
      members,
      pod: "db-0",
      timeline: 2,
      synchronous: members > 1,
      systemId: "1",
      ...record,
    },
    pods: pods.flatMap((pod, ordinal) =>
      pod ? { name: `db-${ordinal}`, uid: "u", address: "a", ordinal, ...usual, ...pod } : [],
    ),
    ...rest,
  };
}

const electing = { state: "Electing" } as const;
const unknown = { state: "Electing", pod: undefined, timeline: 0, synchronous: false, systemId: undefined } as const;
const forcing = (pod: string, seconds = 10) => ({ forced: `${pod}@${ago(seconds)}` });
const mysql = { engine: "mysql" } as const;

const asking = (switchover: string) => ({ switchover });
const asked = (request: string, state: string, seconds = 10, target?: string) => ({
  switchover: { request, state, since: since(seconds), target, reason: "", message: "" },
});
const moving = { ...electing, ...asked("db-2", "UnderWay", 10, "db-2") };
const toldToStop = { order: { id: ago(9), verb: "fence", timeline: 2 } };
const guard = (changes: object) => ({ guard: { quiet: 0, behind: 0, shut: false, ...changes } });
const healthy = [primary(), following(), following()];

function summaryOf(seen: Observed): string {
  const step = decide(seen);
  if (step.do === "record") return `${step.reason} ${step.record.pod}@${step.record.timeline}`;
  if (step.do === "order") return `${step.command.verb} ${step.pod}`;
  return "pod" in step ? `${step.do} ${step.pod}` : step.do === "wait" ? `wait ${step.reason}` : step.do;
}

// biome-ignore format: a table
const cases: [string, Observed, string][] = [
  ["rests when all is well", seeing([primary(), following(), following()]), "nothing"],
  ["is patient while a standby still hears the primary", seeing([silent, following(), orphaned]), "PrimarySilent db-0@2"],
  ["but not for ever", seeing([silent, following(), following()], { silentSince: since(20) }), "PrimaryLost db-0@2"],
  ["takes a bad certificate for no sign of death", seeing([{ untrusted: true }, orphaned, orphaned]), "wait CertificateUntrusted"],
  ["unless that pod is going", seeing([{ untrusted: true, terminating: true }, orphaned, orphaned]), "PrimaryLost db-0@2"],
  ["gives up a primary that nobody hears", seeing([silent, orphaned, orphaned]), "PrimaryLost db-0@2"],
  ["takes clients from a primary that restarted", seeing([fenced(100n, 2, { routed: true }), orphaned, orphaned]), "unroute db-0"],
  ["fences before it compares", seeing([gone, fenced(200n), orphaned], electing), "fence db-2"],
  ["fences nothing if no election could end", seeing([silent, following(), silent], electing), "wait AwaitingEvidence"],
  ["waits for a restarted standby to replay", seeing([gone, fenced(90n), standby({ lsn: 10n })], electing), "wait Electing"],
  ["promotes the higher LSN", seeing([gone, fenced(90n), fenced(91n)], electing), "Elected db-2@3"],
  ["ranks a timeline above an LSN", seeing([gone, fenced(900n, 1), fenced(60n)], electing), "Elected db-2@3"],
  ["never gives a timeline out twice", seeing([gone, fenced(9n), fenced(9n)], { ...electing, timeline: 5 }), "Elected db-1@6"],
  ["prefers an upgraded pod on a tie", seeing([gone, fenced(9n, 2, outdated), fenced(9n)], electing), "Elected db-2@3"],
  ["takes no empty pod as evidence", seeing([gone, fenced(90n), blank], electing), "wait AwaitingEvidence"],
  ["nor a pod with another database", seeing([gone, fenced(9n), standby({ systemId: "2", idle: true })], electing), "wait AwaitingEvidence"],
  ["nor standbys that commits did not wait for", seeing([gone, fenced(9n), fenced(9n)], { ...electing, synchronous: false }), "wait AwaitingEvidence"],
  ["trusts the last primary beside an empty pod", seeing([fenced(9n), blank, gone], electing), "Elected db-0@3"],
  ["but not alone", seeing([fenced(9n), gone, gone], electing), "wait AwaitingEvidence"],
  ["obeys the annotation", seeing([gone, fenced(9n), gone], electing, forcing("db-1")), "PromotionForced db-1@3"],
  ["but not one for another election", seeing([gone, fenced(9n), gone], electing, forcing("db-1", 99)), "wait AwaitingEvidence"],
  ["nor once the evidence is there", seeing([gone, fenced(9n), fenced(10n)], electing, forcing("db-1")), "Elected db-2@3"],
  ["calls an election off if the primary is back", seeing([primary(), orphaned, silent], electing), "Serving db-0@2"],
  ["asks a pod that it cannot log in to for a report", seeing([{ lockedOut: true }], electing), "report db-0"],
  ["elects a pod that has reported only once it runs again", seeing([reported({ ready: false })], electing), "wait Electing"],
  ["and then does", seeing([reported({ ready: true })], electing), "Elected db-0@3"],
  ["asks servers that stay closed for a report", seeing([closed(30), closed(30), closed(30)], electing), "report db-0"],
  ["but not ones that have just started", seeing([closed(5), closed(5), closed(5)], electing), "wait AwaitingEvidence"],
  ["nor one that is not needed", seeing([closed(30), fenced(9n), fenced(10n)], electing), "Elected db-2@3"],
  ["elects a closed server that has reported", seeing([reported(closed(1)), fenced(9n), gone], electing), "Elected db-0@3"],
  ["promotes only the recorded choice", seeing([fenced(9n), fenced(9n), gone], { state: "Promoting", pod: "db-1", timeline: 3 }), "promote db-1"],
  ["elects again if that has lost its volume", seeing([blank, fenced(9n), fenced(9n)], { state: "Promoting", timeline: 3 }), "PromotionFailed db-0@3"],
  ["makes data when there never was any", seeing([blank, blank, blank], unknown), "Creating db-0@0"],
  ["stalls when there was", seeing([blank, blank, blank], electing), "wait DataLost"],
  ["also when only the annotation shows it", seeing([blank, blank, blank], unknown, { hadData: true }), "wait DataLost"],
  ["as does MySQL", seeing([blank], unknown, { ...mysql, hadData: true }), "wait DataLost"],
  ["until it is told to start empty", seeing([blank], unknown, { hadData: true, ...forcing("db-0") }), "Creating db-0@0"],
  ["with no record, hears every pod", seeing([fenced(9n), fenced(9n), gone], unknown), "wait AwaitingEvidence"],
  ["with no record, prefers any data to none", seeing([blank, blank, fenced(9n)], unknown), "Elected db-2@3"],
  ["with no record, keeps a primary that is followed", seeing([following(), primary(), gone], unknown), "Serving db-1@2"],
  ["with no record, does not choose between databases", seeing([fenced(9n), standby({ systemId: "2", idle: true }), blank], unknown), "wait AwaitingEvidence"],
  ["drops a record that the data is ahead of", seeing([fenced(9n), fenced(9n, 3), gone]), "RecordOutdated undefined@0"],
  ["leaves another engine's data alone", seeing([{ volume: "foreign", ready: false }], unknown), "wait ForeignData"],
  ["lets a pod on the primary's history follow", seeing([primary(), fenced(50n, 1), following()]), "follow db-1"],
  ["rewinds one that went past the fork", seeing([primary(), fenced(51n, 1), following()]), "rewind db-1"],
  ["keeps its data after a forced choice", seeing([primary(), fenced(51n, 1), following()], { forced: true }), "replace db-1"],
  ["repairs a standby that cannot stream", seeing([primary(), orphaned, following()]), "rewind db-1"],
  ["fences one that streams from whoever got an old address", seeing([primary(), misled, following()]), "fence db-1"],
  ["and lets no commit wait for it", seeing([primary({ mode: "async" }), misled, gone], { synchronous: false }), "fence db-1"],
  ["trusts no standby that is still catching up", seeing([primary(), following(), following()], { synchronous: false, catchUpTo: "101" }), "wait AwaitingStandbys"],
  ["until one has the earlier commits", seeing([primary(), following(), gone], { synchronous: false, catchUpTo: "100" }), "Synchronous db-0@2"],
  ["restarts a standby first", seeing([primary({}, outdated), following(outdated), following(outdated)]), "restart db-1"],
  ["but not the last one that acknowledges", seeing([primary({}, outdated), gone, following(outdated)]), "wait AwaitingStandbys"],
  ["and the primary last", seeing([primary({}, outdated), following(), following()]), "restart db-0"],
  ["moves the primary to the pod that stays", seeing([following(), primary(), following()], { pod: "db-1" }, { wanted: 1 }), "restart db-1"],
  ["lets the standbys follow before it drops them", seeing([primary(), fenced(50n, 1), following()], {}, { wanted: 1 }), "follow db-1"],
  ["lets a primary that may be running notice that it is cut off", seeing([silent, fenced(9n), fenced(9n)], { ...electing, since: since(7) }), "wait Electing"],
  ["also when a standby has heard it lately", seeing([silent, fenced(9n, 2, guard({ quiet: 11 })), fenced(9n)], electing), "wait Electing"],
  ["and then replaces it", seeing([silent, fenced(9n, 2, guard({ quiet: 12 })), fenced(9n)], electing), "Elected db-1@3"],
  ["counts the time for which it was silent before", seeing([silent, fenced(9n), fenced(9n)], { ...electing, since: since(1), silentSince: since(8) }), "Elected db-1@3"],
  ["does not wait for one that has restarted", seeing([{ startedAt: ago(1) }, fenced(9n, 2, guard({})), fenced(9n)], electing), "Elected db-1@3"],
  ["nor for ever for a gauge that stands still", seeing([silent, fenced(9n, 2, guard({})), fenced(9n)], { ...electing, since: since(60) }), "Elected db-1@3"],
  ["begins a switchover", seeing(healthy, {}, asking("db-2")), "SwitchingOver db-0@2"],
  ["but only once", seeing(healthy, asked("db-2", "Done"), asking("db-2")), "nothing"],
  ["and not for an id that it has seen", seeing(healthy, { pastSwitchovers: ["any@1"] }, asking("any@1")), "SwitchoverIgnored db-0@2"],
  ["nor for an annotation that came with the manifest", seeing([blank, blank, blank], unknown, asking("any")), "SwitchoverIgnored undefined@0"],
  ["forgets a request when its annotation goes", seeing(healthy, asked("db-2", "Waiting")), "SwitchoverCleared db-0@2"],
  ["has nothing to do for the primary", seeing(healthy, {}, asking("db-0")), "AlreadyPrimary db-0@2"],
  ["refuses an unknown target", seeing(healthy, {}, asking("db-3")), "SwitchoverRefused db-0@2"],
  ["and an only pod", seeing([primary({ mode: "alone" })], {}, asking("any")), "SwitchoverRefused db-0@2"],
  ["waits for a target that is missing", seeing([primary(), following(), gone], {}, asking("db-2")), "SwitchoverWaiting db-0@2"],
  ["or behind", seeing([primary(), following(), following(guard({ behind: 6 }))], {}, asking("db-2")), "SwitchoverWaiting db-0@2"],
  ["or due to restart", seeing([primary(), following(), following(outdated)], {}, asking("db-2")), "SwitchoverWaiting db-0@2"],
  ["or while a standby may lack commits", seeing(healthy, { synchronous: false }, asking("db-2")), "SwitchoverWaiting db-0@2"],
  ["unless any will do", seeing([primary(), following(), gone], {}, asking("any")), "SwitchingOver db-0@2"],
  ["gives a request up in the end", seeing(healthy, asked("db-2", "Waiting", 300), asking("db-2")), "SwitchoverTimedOut db-0@2"],
  ["stops the primary first", seeing(healthy, moving), "fence db-0"],
  ["unless the target has gone meanwhile", seeing([primary(), following(), gone], moving), "Serving db-0@2"],
  ["lets it send its last WAL", seeing([{ ...closed(30), ...toldToStop }, following(), following()], moving), "wait SwitchingOver"],
  ["and then fences the standbys", seeing([{ ...closed(30), ...toldToStop }, orphaned, orphaned], moving), "fence db-1"],
  ["waits for the target to replay", seeing([fenced(9n), fenced(9n), standby({ lsn: 5n })], moving), "wait Electing"],
  ["lets the target win a tie", seeing([fenced(9n), fenced(9n), fenced(9n)], moving), "Elected db-2@3"],
  ["but never against more WAL", seeing([fenced(10n), fenced(9n), fenced(9n)], moving), "Elected db-0@3"],
  ["says so if another pod won", seeing(healthy, { ...moving, state: "Serving" }), "SwitchoverFailed db-0@2"],
  ["waits for an only pod", seeing([gone]), "wait Starting"],
  ["but not for one that restarted before it knew that it is alone", seeing([closed(30)], { surplus: [], silentSince: since(20) }), "PrimaryLost db-0@2"],
  ["lets MySQL make data once", seeing([blank], { state: "Creating" }, mysql), "init db-0"],
  ["takes that order back, lest it fill a wiped volume", seeing([{ order: { id: 7, verb: "init", timeline: 0 } }], {}, mysql), "fence db-0"],
  ["and not twice", seeing([blank], electing, mysql), "wait DataLost"],
];

test.for(cases)("%s", ([, seen, expected]) => expect(summaryOf(seen)).toBe(expected));

const reading = (pod?: Pod) => following({ reads: true, ...pod });
const farAhead = primary({ lsn: 2n ** 25n });

// biome-ignore format: a table
const readers: [string, Observed, string[]][] = [
  ["the standbys", seeing(healthy), ["db-1", "db-2"]],
  ["none that is fenced, cut off or misled", seeing([primary(), fenced(100n), misled]), ["db-0"]],
  ["none that is being rewound", seeing([primary(), reading({ order: { id: 7, verb: "rewind", timeline: 2 } }), reading()]), ["db-2"]],
  ["none with another database", seeing([primary(), standby({ follows: 2, streaming: true, systemId: "2" }), reading()]), ["db-2"]],
  ["none that is about to restart", seeing([primary(), reading(outdated), reading()]), ["db-2"]],
  ["none that shuts users out", seeing([primary(), reading(guard({ shut: true })), reading()]), ["db-2"]],
  ["one that lags a little, if it was there before", seeing([primary(), reading(guard({ behind: 30 })), following(guard({ behind: 6 }))]), ["db-1"]],
  ["none that lags a lot", seeing([primary(), reading(guard({ behind: 31 })), reading()]), ["db-2"]],
  ["none that is still catching up", seeing([farAhead, following(), reading()]), ["db-2"]],
  ["standbys that follow a primary which the operator cannot reach", seeing([silent, reading(), reading()]), ["db-1", "db-2"]],
  ["nobody once all are fenced", seeing([{ routed: true, ...toldToStop }, fenced(9n), fenced(9n)], electing), []],
];

test.for(readers)("readers go to %s", ([, seen, expected]) => expect(readersOf(seen, decide(seen))).toEqual(expected));

// biome-ignore format: a table
const vouched: [string, Observed, string | undefined][] = [
  ["a primary with no standby", seeing([primary(), gone, gone]), "db-0"],
  ["no primary during an election", seeing([primary(), fenced(9n), fenced(9n)], electing), undefined],
  ["none that has been replaced", seeing([primary({}, { routed: false }), silent, silent], { pod: "db-1", timeline: 3 }), undefined],
  ["none that only an old status names", seeing([primary(), fenced(9n, 3), gone]), undefined],
];

test.for(vouched)("the operator vouches for %s", ([, seen, expected]) =>
  expect(vouchedFor(seen, decide(seen))?.name).toBe(expected),
);

test("MySQL's first report of lost data says how to go on, as the later ones do", () => {
  const first = decide(seeing([blank], {}, mysql));
  const { message } = decide(seeing([blank], first.record, mysql));
  expect(message).toContain("annotate");
  expect(first).toMatchObject({ do: "record", reason: "DataLost", message });
});

test("only the claims of standbys that were streaming are surplus", () => {
  const step = decide(seeing([primary(), following(), fenced(900n, 1)], { since: since(20) }, { wanted: 1 }));
  expect(step).toMatchObject({ record: { members: 1, synchronous: false, surplus: ["db-1"] } });
});

test("a primary that another pod is ahead of does not go on, and its data will be set aside", () => {
  let seen = seeing([primary(), following(), primary({ timeline: 3 }, { routed: false })], unknown);
  for (let step = decide(seen), count = 0; step.do === "record" && count < 10; step = decide(seen), count++)
    seen = { ...seen, record: step.record };
  expect(summaryOf(seen)).toBe("fence db-0");
  expect(seen.record.forced).toBe(true);
});

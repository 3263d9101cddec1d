import { expect, test } from "vitest";
import { World } from "../../test/postgres-world.ts";
import { decide, isWritable, recordBefore, vouchedFor } from "./decide.ts";
import { readersOf } from "./readers.ts";
import { blankRecord, type Step } from "./state.ts";

const SEEDS = 200;

function seeded(seed: number) {
  let state = Math.imul(seed, 0x9e3779b1);
  return (below: number) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * below);
  };
}

function heal(world: World) {
  for (const pod of world.pods) Object.assign(pod, { cutFromPeers: false, cutFromOperator: false });
}

/** Nothing here destroys the last copy of a commit, or all evidence of where that is. */
function disturb(world: World, losesVolumes: boolean) {
  const { pods, record, random } = world;
  const pod = (random(2) && pods.find(({ ordinal }) => `db-${ordinal}` === record.pod)) || pods[random(pods.length)];
  if (!pod) return;
  const faults = [
    () => world.crash(pod),
    () => world.remove(pod),
    () => Object.assign(pod, { terminating: true }),
    () => Object.assign(pod, { cutFromPeers: true, cutFromOperator: true }),
    () => Object.assign(pod, random(2) ? { cutFromPeers: true } : { cutFromOperator: true }),
    () => random(3) === 0 && pods.map((each) => world.remove(each)),
    () => random(3) === 0 && Object.assign(world, { record: blankRecord(world.now, world.replicas) }),
    () => {
      if (random(3)) return;
      for (const volume of world.volumes.values()) volume.overflowed = true;
      for (const each of pods) if (random(4)) world.crash(each);
    },
    () => random(3) === 0 && world.revision++,
    () => random(3) === 0 && world.password++,
    () => {
      if (!losesVolumes) world.wanted = random(3) ? 3 : 1;
      else if (record.synchronous && world.volumes.size === 3) world.volumes.delete(pod.ordinal) && world.remove(pod);
    },
    () => {
      world.switchover = [undefined, "any", "db-7", `db-${random(3)}`, `db-${random(3)}@${random(3)}`][random(5)];
    },
    () => Object.assign(world, { switchover: `any@${world.now}` }),
    () => heal(world),
    () => heal(world),
  ];
  faults[random(faults.length)]?.();
}

/** One observation and its step. The operator keeps nothing in memory, so each of these is also a new operator. */
function supervise(world: World): Step {
  const seen = world.observe();
  const step = decide(seen);
  const vouched = vouchedFor(seen, step);
  if (vouched) world.vouch(vouched.uid);
  world.label(readersOf(seen, step));
  if (step.do !== "wait" && step.do !== "nothing") {
    world.record = recordBefore(seen, step) ?? world.record;
    world.act(step);
  }

  if (step.do === "route" || (step.do === "record" && step.reason === "Elected")) check(world);
  if (world.pods.filter(({ routed }) => routed).length > 1) throw new Error("Two pods are routed to.");
  const old = world.pods.find(({ ordinal }) => `db-${ordinal}` === seen.record.pod);
  if (step.do === "record" && step.reason === "Elected" && old && world.servesAsPrimary(old))
    throw new Error("The old primary still serves reads.");
  for (const pod of world.pods.filter(({ reads, routed }) => reads && !routed && step.do !== "unroute")) {
    const isBusy = pod.order !== undefined && pod.order.id !== pod.finished;
    if (isBusy || !world.follows(pod)) throw new Error(`Readers go to db-${pod.ordinal}, which does not follow.`);
  }
  return step;
}

function live(seed: number, reasons: Set<string>) {
  const random = seeded(seed);
  const losesVolumes = random(2) === 0;
  const world = new World(losesVolumes || random(2) ? 3 : 1, random);
  const pace = 3 + random(20);
  for (let time = 0; time < 1500; time++) {
    if (time < 400 && random(pace) === 0) disturb(world, losesVolumes);
    if (time === 400) heal(world);
    world.tick();
    for (let steps = random(4); steps > 0; steps--) {
      const step = supervise(world);
      if ("reason" in step) reasons.add(step.reason);
      if (step.do === "nothing" && time > 400 && isWritable(world.observe())) return check(world);
      if (step.do === "wait" || step.do === "nothing") break;
    }
  }
  throw new Error(`It never settled: ${JSON.stringify([world.record, decide(world.observe())])}`);
}

function check(world: World) {
  const held = new Set(world.volumes.get(Number(world.record.pod?.at(-1)))?.log);
  if (!world.acknowledged.every((commit) => held.has(commit))) throw new Error(`${world.record.pod} lacks a commit.`);
  return world;
}

test("whatever befalls the pods, no acknowledged commit is lost, and they settle on the spec", {
  timeout: 120_000,
}, () => {
  const reasons = new Set<string>();
  for (let seed = 1; seed <= SEEDS; seed++) {
    let world: World;
    try {
      world = live(seed, reasons);
    } catch (error) {
      throw new Error(`Seed ${seed}: ${(error as Error).message}`);
    }
    const revisions = world.pods.filter(({ terminating }) => !terminating).map(({ revision }) => revision);
    expect(revisions, `seed ${seed}`).toEqual(Array(world.wanted).fill(world.revision));
    expect(
      world.pods.filter(({ reads, open }) => reads && open),
      `seed ${seed}`,
    ).toHaveLength(world.wanted === 3 ? 2 : 1);
  }
  expect([...reasons]).toEqual(
    expect.arrayContaining(["Elected", "PromotionFailed", "AwaitingEvidence", "Growing", "Shrunk", "Synchronous"]),
  );
  expect([...reasons]).toEqual(
    expect.arrayContaining(["SwitchedOver", "SwitchoverWaiting", "SwitchoverFailed", "SwitchoverIgnored"]),
  );
});

/** Lets time pass, and gives the reasons of the operator's steps. */
function pass(world: World, seconds: number, { operator = true, each = () => {} } = {}): string[] {
  const reasons: string[] = [];
  for (let ticks = seconds * 2; ticks > 0; ticks--) {
    world.tick();
    for (let steps = operator ? 1 + world.random(3) : 0; steps > 0; steps--) {
      const step = supervise(world);
      if (step.do === "record") reasons.push(step.reason);
    }
    each();
  }
  return reasons;
}

function settled(seed: number): World {
  const world = new World(3, seeded(seed));
  pass(world, 60);
  expect(decide(world.observe())).toEqual({ do: "nothing" });
  return world;
}

const FEW_SEEDS = Array.from({ length: 10 }, (_, seed) => seed + 1);
const podOf = (world: World, ordinal: number) => world.pods.find((pod) => pod.ordinal === ordinal);

test("with no fault, a switchover reaches its target once, with no loss of a commit or of the primary", () => {
  for (const seed of FEW_SEEDS) {
    const world = settled(seed);
    const ask = (request: string) => pass(Object.assign(world, { switchover: request }), 60);
    expect(ask("db-2@monday"), `seed ${seed}`).toEqual(["SwitchingOver", "Elected", "Promoted", "SwitchedOver"]);
    expect(check(world).record.pod).toBe("db-2");
    ask("db-1");
    expect(ask("db-2@monday")).toEqual(["SwitchoverIgnored"]);
    expect(check(world).record).toMatchObject({ pod: "db-1", timeline: 3, switchovers: 2 });
    expect(world.record.failovers).toBeUndefined();
  }
});

test("an upgrade is not counted as a failover, and a crash after it is", () => {
  for (const seed of FEW_SEEDS) {
    const world = settled(seed);
    world.revision++;
    const reasons = pass(world, 120);
    expect(reasons, `seed ${seed}`).toContain("PrimaryRestarted");
    expect(reasons).not.toContain("PrimaryLost");
    expect(world.record.failovers).toBeUndefined();
    world.crash(podOf(world, Number(world.record.pod.at(-1))));
    expect(pass(world, 60)).toContain("PrimaryLost");
    expect(world.record.failovers).toBe(1);
  }
});

test("a primary serves on without the operator or without its standbys, and comes back after it lost both", () => {
  for (const seed of FEW_SEEDS) {
    const world = settled(seed);
    const primary = podOf(world, 0);
    const each = () => expect(world.servesAsPrimary(primary), `seed ${seed}`).toBe(true);
    pass(world, 30, { operator: false, each });
    primary.cutFromPeers = true;
    pass(world, 15, { each });
    pass(world, 7, { operator: false });
    expect(world.servesAsPrimary(primary)).toBe(false);
    heal(world);
    pass(world, 1, { operator: false });
    each();
  }
});

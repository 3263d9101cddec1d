import { expect, test } from "vitest";
import { type Entry, World } from "../test/world.ts";
import { decide } from "./decide.ts";
import { acksFor, answers, chosenOf, membersOf, nextStamp, type Observed, type Step } from "./state.ts";

function seeded(seed: number) {
  let state = Math.imul(seed, 0x9e3779b1);
  return (below: number) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * below);
  };
}

function disturb(world: World) {
  const master = world.pods.find(({ name }) => name === world.record.pod);
  const pod = world.random(2) ? master : world.pods[world.random(world.pods.length)];
  if (!pod) return;
  const faults = [
    () => world.crash(pod),
    () => world.remove(pod),
    () => Object.assign(pod, { cutFromPeers: true, cutFromOperator: true }),
    () => Object.assign(pod, world.random(2) ? { cutFromPeers: true } : { cutFromOperator: true }),
    () => world.random(3) === 0 && world.pods.map((each) => world.remove(each)),
    () => world.stall("command", world.random(45), 1e6 + world.now),
    () => heal(world),
    () => heal(world),
  ];
  faults[world.random(faults.length)]?.();
}

function heal(world: World) {
  for (const pod of world.pods) Object.assign(pod, { cutFromPeers: false, cutFromOperator: false });
}

/** What the other copy has beyond this one, if this one is a beginning of it. */
const lead = (copy: readonly Entry[], other: readonly Entry[]) =>
  copy.every((entry, index) => entry === other[index]) ? other.slice(copy.length) : [];

function checkElection(world: World, seen: Observed, winner: string | undefined, promised: readonly number[]) {
  const chosen = seen.instances.find(({ name }) => name === winner);
  const copy = world.copyOf(chosen?.ordinal ?? -1);
  for (const other of membersOf(seen).filter(answers)) {
    const beyond = lead(copy, world.copyOf(other.ordinal));
    // A copy that was loaded from disk has no offset, and is known only as far as its last stamp.
    const exact = chosen?.server?.position && other.server.position;
    if (exact ? beyond.length > 0 : beyond.some((entry) => typeof entry !== "number"))
      throw new Error(`${winner} is behind ${other.name}`);
  }
  const held = new Set([...Array(seen.record.members).keys()].flatMap((ordinal) => world.copyOf(ordinal)));
  const lost = promised.find((write) => !copy.includes(write) && (world.persistent || held.has(write)));
  if (lost !== undefined) throw new Error(`${winner} lacks the confirmed write ${lost}`);
}

function live(seed: number, faults: boolean) {
  const random = seeded(seed);
  const anySize = () => (faults ? 1 + random(5) : 2 + random(4));
  const world = new World(anySize(), random(2) === 0, random);
  const reasons: string[] = [];
  let promised: number[] = [];

  for (let time = 0; time < 1000; time++) {
    const stormy = time < 100;
    if (time === 100) heal(world);
    if (stormy && random(60) === 0) world.revision++;
    if (stormy && random(60) === 0) world.replicas = anySize();
    if (stormy && faults && random(12) === 0) disturb(world);
    if (stormy && !faults && random(80) === 0) world.stall("command", random(28), 1e6 + time);
    if (stormy && !faults && random(160) === 0) world.stall("script", random(200), 1e6 + time);
    world.tick();
    if (!faults) promised.push(...world.acknowledgedLate.splice(0));

    const pods = Math.max(world.replicas, world.record.members);
    const promising = Math.min(world.replicas, world.record.members) >= 3 && world.record.acks > 0;
    for (const pod of stormy ? world.pods : []) {
      const write = time * 10 + pod.ordinal;
      const acks = world.write(pod, write);
      if (acks !== undefined && (!faults || (promising && acks >= acksFor(pods)))) promised.push(write);
    }
    if (faults && !promising) promised = [];

    // The operator remembers nothing, so a turn without a step is also its death and restart.
    for (let steps = random(4); steps > 0; steps--) {
      const seen = world.observe();
      const step = decide(seen);
      if (step.do === "nothing" && !stormy) {
        const copy = world.copyOf(chosenOf(seen)?.ordinal ?? -1);
        const isPlain = ({ process }) => process?.role === "replica" && !process.tls;
        if (world.revision > 0 && world.pods.some(isPlain)) throw new Error("A link was left without TLS");
        if (!faults && promised.some((write) => !copy.includes(write))) throw new Error("A write was lost");
        return reasons;
      }
      if (step.do === "nothing" || step.do === "wait") {
        const master = world.pods.find(({ name }) => name === chosenOf(seen)?.name);
        const server = chosenOf(seen)?.server;
        if (master && server && seen.record.state === "Serving") world.write(master, nextStamp(seen, server));
        break;
      }
      if (step.do === "record" && step.record.state === "Promoting") {
        checkElection(world, seen, step.record.pod, promised);
        const copy = world.copyOf(Number(step.record.pod?.at(-1)));
        if (faults) promised = promised.filter((write) => copy.includes(write));
      }
      if (step.do === "record") reasons.push(step.reason);
      // What was observed may be out of date by the time that a record or a label is written.
      if (stormy && faults && (step.do === "record" || step.do === "route") && random(15) === 0) disturb(world);
      world.act(step);
      if (world.pods.filter(({ routed }) => routed === "master").length > 1) throw new Error("Two masters are routed");
    }
  }
  throw new Error(`It never settled: ${JSON.stringify(decide(world.observe()))}`);
}

function histories(count: number, faults: boolean) {
  const reasons: Record<string, number> = {};
  const failures: string[] = [];
  for (let seed = 1; seed <= count; seed++) {
    try {
      for (const reason of live(seed, faults)) reasons[reason] = (reasons[reason] ?? 0) + 1;
    } catch (error) {
      failures.push(`Seed ${seed}: ${error}`);
    }
  }
  expect(failures.slice(0, 10), `${failures.length} histories`).toEqual([]);
  return reasons;
}

test("under faults: one routed master, never one that is behind, no confirmed write lost, and an end", {
  timeout: 120_000,
}, () => {
  const reasons = histories(3000, true);
  expect(reasons.MasterLost).toBeGreaterThan(3000);
  expect(reasons.HandedOver).toBeGreaterThan(300);
});

test("without faults, upgrades, scaling and long commands lose no write and need no failover", () => {
  const reasons = histories(500, false);
  expect(reasons.HandedOver).toBeGreaterThan(300);
  expect(reasons.MasterLost).toBeUndefined();
  expect(reasons.MasterBusy).toBeGreaterThan(300);
});

test.for([
  ["a hang", "command", Infinity, 45],
  ["an endless script", "script", Infinity, 345],
  ["a command that outlasts the operator's patience", "command", 40, 45],
] as const)("after %s the master is replaced, and acknowledges nothing more", ([, as, seconds, withinSeconds]) => {
  for (let seed = 1; seed <= 40; seed++) {
    const world = new World(2 + (seed % 4), seed % 3 === 0, seeded(seed));
    const runUntil = (done: (step: Step) => boolean) => {
      for (let turns = 0; turns < 5000; turns++) {
        const step = decide(world.observe());
        if (done(step)) return;
        if (step.do === "wait" || step.do === "nothing") world.tick();
        else world.act(step);
      }
      throw new Error(`Seed ${seed} never got there`);
    };
    runUntil((step) => step.do === "nothing");
    const began = world.now;
    world.stall(as, seconds, seed);
    runUntil(() => world.record.epoch === 2 && world.record.state === "Serving");
    expect((world.now - began) / 1000).toBeLessThan(withinSeconds);
    runUntil((step) => step.do === "nothing");
    expect(world.acknowledgedLate).toEqual([]);
  }
});

test("certificates that expire, and are replaced in any order, cause no failover", () => {
  for (let seed = 1; seed <= 100; seed++) {
    const random = seeded(seed);
    const world = new World(2 + (seed % 4), seed % 3 === 0, random);
    world.revision = 1;
    const turn = () => {
      const step = decide(world.observe());
      if (step.do === "wait" || step.do === "nothing") world.tick();
      else world.act(step);
      return step;
    };
    const settle = () => expect(Array.from({ length: 1000 }).some(() => turn().do === "nothing")).toBe(true);
    settle();
    const { epoch, pod: master } = world.record;
    for (const pod of world.pods) pod.expired = true;
    for (let time = 0; time < 200; time++) {
      const pod = world.pods[random(world.pods.length)];
      if (pod && random(20) === 0) pod.expired = false;
      if (pod && pod.name !== master && random(20) === 0) world.remove(pod);
      turn();
      expect(world.record.state, `Seed ${seed}`).toBe("Serving");
    }
    for (const pod of world.pods) pod.expired = false;
    settle();
    expect(world.record).toMatchObject({ epoch, pod: master });
  }
});

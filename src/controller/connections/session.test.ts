import { once } from "node:events";
import { createServer, type Socket } from "node:net";
import { expect, onTestFinished, test } from "vitest";
import { FakeClock } from "../../../test/support/fake-clock.ts";
import { memoryCluster, reconciling } from "../../../test/support/reconciling.ts";
import { Thing } from "../../../test/support/things.ts";
import { abortScope } from "../../base/signals.ts";
import { eventually } from "../../testing/eventually.ts";
import { defineController } from "../define-controller.ts";

/** A controller that polls an echo server. Each client is numbered, so a run's result tells whether it was kept. */
async function polling() {
  const sockets = new Set<Socket>();
  const server = createServer((socket) => {
    sockets.add(socket);
    socket.on("close", () => sockets.delete(socket)).on("error", () => {});
    socket.on("data", (bytes) => socket.write(bytes));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address();
  const { signal, abort } = abortScope();
  onTestFinished(() => {
    abort();
    server.close();
  });

  const pod = { metadata: { name: "db", uid: "first" }, status: { podIP: "127.0.0.1", phase: "Running" } };
  const state = { opened: 0, checks: 0, poll: "2s", names: ["admin"], got: [], last: () => {} };
  const options = {
    open: (stream) => ({ stream, number: ++state.opened }),
    async check({ stream }) {
      state.checks++;
      stream.write("?");
      const [answer] = await Promise.race([once(stream, "data"), once(stream, "close")]);
      if (String(answer) !== "?") throw new Error("wrong answer");
    },
  };
  const controller = defineController(Thing, {
    connects: true,
    async reconcile(_thing, ctx) {
      if (state.poll) ctx.requeueAfter(state.poll);
      const clients = await Promise.all(state.names.map((name) => ctx.session(pod, port, { name, ...options })));
      state.got = clients.map(({ number }) => number);
      await state.last();
    },
  });
  const { backend, client } = memoryCluster();
  await client.create(Thing, { metadata: { name: "a" } });
  const clock = new FakeClock();
  const home = { isInside: true, pods: { portForward() {} } };
  const loop = await reconciling(controller, backend, { clock, abort: signal }, home);
  async function run() {
    state.got = [];
    const result = await loop.run("a");
    return result?.outcome.type === "failed" ? result.outcome.message : state.got;
  }
  const holds = (count) => eventually(() => expect(sockets.size).toBe(count), { interval: 5, timeout: "3s" });
  expect(await run()).toEqual([1]);
  await holds(1);
  return { state, pod, server, sockets, client, clock, abort, run, holds };
}

test("a poll gets the last run's client once it has passed its check, and each name has its own", async () => {
  const { state, run } = await polling();
  state.names = ["admin", "admin", "reader", "reader"];
  expect(await run()).toEqual([1, 1, 2, 2]);
  expect(state.checks).toBe(1);
});

test.for([
  ["another pod has its name and address", ({ pod }) => Object.assign(pod.metadata, { uid: "second" })],
  ["the pod has closed the connection", ({ sockets }) => [...sockets][0].end()],
  ["the check fails", ({ sockets }) => [...sockets][0].write("!")],
  ["it is a minute old", ({ clock }) => clock.advance(60_000)],
])("a client is replaced when %s", async ([, change]) => {
  const given = await polling();
  await change(given);
  expect(await given.run()).toEqual([2]);
  await given.holds(1);
});

test.for([
  [{ podIP: undefined }, "it has no IP address yet"],
  [{ phase: "Failed" }, "it has ended"],
])("a pod whose status is now %j gets no client", async ([status, says]) => {
  const { pod, run } = await polling();
  Object.assign(pod.status, status);
  expect(await run()).toContain(says);
});

test("a connection that has gone silent gets 100 ms, and the error is that of a new one", async () => {
  const { state, server, sockets, clock, run } = await polling();
  for (const socket of sockets) socket.pause();
  server.close();
  const result = run();
  await eventually(() => state.checks === 1, { interval: 5 });
  await clock.advance(100);
  expect(await result).toContain("connection refused");
});

test.for([
  ["is deleted", ({ client }) => client.delete(Thing, "a")],
  [
    "is paused",
    ({ client }) => client.patch(Thing, "a", { metadata: { annotations: { "trimtab.dev/paused": "true" } } }),
  ],
  ["has no more use for it", ({ state }) => Object.assign(state, { names: [] })],
  ["stops polling", ({ state }) => Object.assign(state, { poll: undefined })],
  ["polls rarely", ({ state }) => Object.assign(state, { poll: "2m" })],
  ["fails", ({ state }) => Object.assign(state, { last: () => Promise.reject(new Error("no")) })],
])("the connection is closed when the resource %s", async ([, change]) => {
  const given = await polling();
  await given.clock.advance(2000);
  await change(given);
  await given.run();
  await given.holds(0);
});

test("the connection is cut between runs when leadership is lost", async () => {
  const { abort, holds } = await polling();
  abort();
  await holds(0);
});

test("the connection is cut when a run times out, though its function goes on", async () => {
  const { state, clock, run, holds } = await polling();
  state.last = () => new Promise(() => {});
  const result = run();
  await eventually(() => state.got.length > 0, { interval: 5 });
  await clock.advance(3_600_000);
  expect(await result).toContain("did not finish");
  await holds(0);
});

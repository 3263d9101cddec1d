import { expect, test } from "vitest";
import { FakeClock } from "../../../test/support/fake-clock.ts";
import { createLogger } from "../../base/logger.ts";
import { MetricsAccess } from "./access.ts";

/** A token that starts with `reader` is allowed, one that starts with `user` is known, and the rest are neither. */
function setUp() {
  const clock = new FakeClock();
  const server = { reviewed: [] as string[], isDown: false, hasRevoked: false };
  const logged: string[] = [];
  const review = async (token: string) => {
    server.reviewed.push(token);
    if (server.isDown) throw new Error("connection refused");
    if (token.startsWith("reader") && !server.hasRevoked) return 200;
    return /^(reader|user)/.test(token) ? 403 : 401;
  };
  const log = createLogger({ level: "debug", format: "json", write: (line) => logged.push(line) });
  const access = new MetricsAccess(review, clock, log);
  const ask = (token: string, address = "a") => access.answerTo(`Bearer ${token}`, address);
  return { clock, server, logged, access, ask };
}

test.for([undefined, "", "Bearer", "Bearer ", "Basic reader", "reader", "Bearer reader two"])(
  "the header %j gets a 401 without a review",
  async (header) => {
    const { access, server } = setUp();
    expect(await access.answerTo(header, "a")).toBe(401);
    expect(server.reviewed).toEqual([]);
  },
);

test("the scheme may be in any case", async () => {
  expect(await setUp().access.answerTo("bearer  reader", "a")).toBe(200);
});

test.for([
  ["reader", 200, 60_000],
  ["user", 403, 30_000],
  ["nobody", 401, 30_000],
] as const)("%s gets a %i, which stands for %i ms", async ([token, code, lifetime]) => {
  const { ask, clock, server } = setUp();
  expect(await Promise.all([ask(token), ask(token), ask(token, "b")])).toEqual([code, code, code]);
  await clock.advance(lifetime - 1);
  expect(await ask(token)).toBe(code);
  expect(server.reviewed).toHaveLength(1);
  await clock.advance(1);
  expect(await ask(token)).toBe(code);
  expect(server.reviewed).toHaveLength(2);
});

test("a reader whose role is taken away is refused within a minute", async () => {
  const { ask, clock, server } = setUp();
  expect(await ask("reader")).toBe(200);
  server.hasRevoked = true;
  await clock.advance(60_000);
  expect([await ask("reader"), await ask("reader")]).toEqual([403, 403]);
});

test("while the API server is down nobody is let in on an old answer, and the cause is logged once", async () => {
  const { ask, clock, server, logged } = setUp();
  await ask("reader");
  server.isDown = true;
  await clock.advance(60_000);
  expect([await ask("reader"), await ask("reader"), await ask("reader-2")]).toEqual([500, 500, 500]);
  expect(server.reviewed).toEqual(["reader", "reader", "reader-2"]);
  expect(logged).toEqual([expect.stringContaining("connection refused")]);
  server.isDown = false;
  await clock.advance(1000);
  expect(await ask("reader")).toBe(200);
});

test("many bad tokens from one address cost few reviews, and keep no other address out", async () => {
  const { ask, server } = setUp();
  const answers = await Promise.all(Array.from({ length: 500 }, (_, index) => ask(`bad-${index}`)));
  expect(server.reviewed).toHaveLength(5);
  expect(answers.filter((code) => code === 429)).toHaveLength(495);
  expect(await ask("reader", "b")).toBe(200);
});

test("many bad tokens from many addresses cost ten reviews a second, and a known reader keeps its place", async () => {
  const { ask, clock, server } = setUp();
  await ask("reader");
  for (let second = 0; second < 130; second++) {
    await clock.advance(1000);
    await Promise.all(Array.from({ length: 30 }, (_, index) => ask(`bad-${second}-${index}`, `${second}.${index}`)));
    expect(await ask("reader")).toBe(200);
  }
  expect(server.reviewed.filter((token) => token !== "reader")).toHaveLength(20 + 129 * 10);
  expect(server.reviewed.filter((token) => token === "reader")).toHaveLength(3);
});

test("what it remembers is bounded, and holds no token", async ({ onTestFinished }) => {
  const maps = new Set<Map<unknown, unknown>>();
  const { set } = Map.prototype;
  onTestFinished(() => {
    Map.prototype.set = set;
  });
  const { ask, clock } = setUp();
  for (let index = 0; index < 2200; index++) {
    await clock.advance(100);
    Map.prototype.set = function (key, value) {
      maps.add(this);
      return set.call(this, key, value);
    };
    await ask(`${index % 2 ? "reader" : "bad"}-secret-${index}`, String(index));
    Map.prototype.set = set;
  }
  expect([maps.size, Math.max(...[...maps].map(({ size }) => size))]).toEqual([3, 1024]);
  expect(JSON.stringify([...maps].map((map) => [...map]))).not.toContain("secret");
});

import { Registry } from "prom-client";
import { expect, test } from "vitest";
import { steppedClock } from "../../testing/memory/stepped-clock.ts";
import { observedIn } from "./observed.ts";

function scene() {
  const [registry, clock] = [new Registry(), steppedClock()];
  const observations = observedIn(registry, clock, {
    maxAge: "1m",
    gauges: {
      up: { help: "Up.", value: ({ up }) => up },
      bytes: { help: "Bytes.", by: "pod", values: ({ pods = {} }) => Object.entries(pods) },
    },
  });
  const series = async () => (await registry.metrics()).split("\n").filter((line) => /^\w/.test(line));
  return { ...observations, clock, series };
}

const [a, b] = ["a", "b"].map((name) => ({ namespace: "n", name }));

test("an observation replaces every series of its resource, and what it lacks is absent", async () => {
  const { record, series } = scene();
  record(a, { up: true, pods: { "a-0": 5, "a-1": 0 } });
  record(b, { up: false });
  expect(await series()).toEqual([
    'up{namespace="n",name="a"} 1',
    'up{namespace="n",name="b"} 0',
    'bytes{namespace="n",name="a",pod="a-0"} 5',
    'bytes{namespace="n",name="a",pod="a-1"} 0',
  ]);
  record(a, { pods: { "a-1": Number.NaN, "a-2": undefined } });
  expect(await series()).toEqual(['up{namespace="n",name="b"} 0']);
});

test("series go when their resource is forgotten, or has not been observed for too long", async () => {
  const { record, forget, clock, series } = scene();
  record(a, { up: true });
  clock.advance("61s");
  record(b, { up: true });
  expect(await series()).toEqual(['up{namespace="n",name="b"} 1']);
  forget(b);
  expect(await series()).toEqual([]);
});

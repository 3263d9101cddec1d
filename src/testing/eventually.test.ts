import { expect, test } from "vitest";
import { eventually } from "./eventually.ts";

test("retries past throws and false, and returns any other value", async () => {
  const steps = [() => Promise.reject(new Error("not yet")), () => false, () => 0];
  expect(await eventually(() => steps.shift()(), { interval: 1 })).toBe(0);
});

test("throws the last failure itself, with its diff", async () => {
  const waiting = eventually(() => expect("a").toBe("b"), { timeout: 20, interval: 1 });
  await expect(waiting).rejects.toMatchObject({ actual: "a", expected: "b" });
});

test("quotes a check that stays false", async () => {
  await expect(eventually(() => Date.now() < 0, { timeout: "20ms" })).rejects.toThrow(/within 20 ms: .*Date.now/);
});

test("gives up on a check that hangs", async () => {
  await expect(eventually(() => new Promise(() => {}), { timeout: 20 })).rejects.toThrow("did not pass");
});

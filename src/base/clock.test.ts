import { expect, onTestFinished, test, vi } from "vitest";
import { systemClock } from "./clock.ts";

test("a delay past setTimeout's 24.8 days fires on time", () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const days = (count: number) => count * 86_400_000;
  const callback = vi.fn();
  systemClock.after(days(60), callback);
  vi.advanceTimersByTime(days(60) - 1);
  expect(callback).not.toHaveBeenCalled();
  vi.advanceTimersByTime(1);
  expect(callback).toHaveBeenCalledOnce();
});

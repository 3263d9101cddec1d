import { expect, test, vi } from "vitest";
import { retryLostPort } from "./ports.ts";

test("starts again only after a lost port, and not for ever", async () => {
  const lost = new Error("listen tcp 127.0.0.1:20000: bind: address already in use");
  expect(await retryLostPort(vi.fn().mockRejectedValueOnce(lost).mockResolvedValue("up"))).toBe("up");
  await expect(retryLostPort(vi.fn().mockRejectedValue(lost))).rejects.toBe(lost);
  const broken = vi.fn().mockRejectedValueOnce(new Error("bad flag")).mockResolvedValue("up");
  await expect(retryLostPort(broken)).rejects.toThrow("bad flag");
});

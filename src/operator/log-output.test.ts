import { expect, test } from "vitest";
import { FakeClock } from "../../test/support/fake-clock.ts";
import { createLogger } from "../base/logger.ts";
import { gathering } from "./log-output.ts";

test("a lone line and a warning go out at once, and a burst in one write, in order", async () => {
  const [clock, writes] = [new FakeClock(), []];
  const output = gathering((text) => writes.push(text.match(/(?<="msg":")\w+/g).join()), clock);
  const log = createLogger({ level: "info", format: "json", ...output });
  for (const message of ["a", "b", "c"]) log.info(message);
  expect(writes).toEqual(["a"]);
  await clock.advance(50);
  log.info("d");
  log.warn("e");
  expect(writes).toEqual(["a", "b,c", "d,e"]);
  await clock.advance(50);
  log.info("f");
  expect(writes.at(-1)).toBe("f");
});

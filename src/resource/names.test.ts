import { expect, test } from "vitest";
import { shortName } from "./names.ts";

test("a name is cut only if it is too long, and stays valid and distinct", () => {
  expect(shortName("web.shop-one", 12)).toBe("web.shop-one");
  expect(shortName("web.shop-three", 13)).toMatch(/^web-[0-9a-f]{8}$/);
  expect(shortName("web.shop-three", 13)).not.toBe(shortName("web.shop-seven", 13));
});

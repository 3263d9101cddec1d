import { checkRoundTrips } from "trimtab/testing";
import { test } from "vitest";
import { __Type__ } from "./__file__.ts";

test("loses nothing between versions", () => {
  checkRoundTrips(__Type__);
});

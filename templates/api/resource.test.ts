import { memoryClient } from "trimtab/testing";
import { expect, test } from "vitest";
import { __Type__ } from "./__file__.ts";

test("fills in the message, and refuses an empty one", async () => {
  const client = memoryClient();
  const stored = await client.create(__Type__, { metadata: { name: "plain" } });
  expect(stored.spec.message).toBe("Hello");

  const empty = client.create(__Type__, { metadata: { name: "empty" }, spec: { message: "" } });
  await expect(empty).rejects.toThrow("spec.message");
});

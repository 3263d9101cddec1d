import { expect, test } from "vitest";
import { parseBody } from "./requests.ts";

function field(number: number, ...parts: (string | Buffer)[]) {
  const bytes = Buffer.concat(parts.map((part) => Buffer.from(part)));
  const length = bytes.length < 128 ? [bytes.length] : [(bytes.length % 128) + 128, bytes.length >> 7];
  return Buffer.concat([Buffer.from([number * 8 + 2, ...length]), bytes]);
}

const GENERATION = Buffer.from([7 * 8, 0xac, 0x02]);
const metadata = field(1, GENERATION, field(1, "web"), field(2, ""), field(3, "shop"));
const type = field(1, field(1, "apps/v1"), field(2, "Deployment"));
const deployment = Buffer.concat([Buffer.from("k8s\0"), type, field(2, metadata, field(2, "x".repeat(300)))]);

test("a body in protobuf gives its type and its names", () => {
  expect(parseBody(deployment)).toEqual({
    apiVersion: "apps/v1",
    kind: "Deployment",
    metadata: { name: "web", namespace: "shop" },
  });
});

test("one that is cut short gives nothing", () => {
  expect(parseBody(deployment.subarray(0, 5))).toBeUndefined();
});

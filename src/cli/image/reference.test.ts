import { Command } from "commander";
import { expect, test } from "vitest";
import { withBase } from "./options.ts";
import { parsePlatforms } from "./platform.ts";
import { apiHostOf, isLoopback, parseReference } from "./reference.ts";

const digest = `sha256:${"a".repeat(64)}`;

test.for([
  ["node", "docker.io", "library/node", "latest"],
  ["node:24-slim", "docker.io", "library/node", "24-slim"],
  ["team/op:1", "docker.io", "team/op", "1"],
  ["docker.io/node:24", "docker.io", "library/node", "24"],
  ["index.docker.io/team/op", "docker.io", "team/op", "latest"],
  ["localhost/op", "localhost", "op", "latest"],
  ["localhost:5000", "docker.io", "library/localhost", "5000"],
  ["registry:5000/op:V1_a", "registry:5000", "op", "V1_a"],
  ["Registry.Example.com/a/b/c:1", "registry.example.com", "a/b/c", "1"],
  ["[::1]:5000/op", "[::1]:5000", "op", "latest"],
  [" example.com/op:1\r\n", "example.com", "op", "1"],
])("reads %j", ([text, registry, repository, tag]) => {
  expect(parseReference(text, "--tag")).toMatchObject({ registry, repository, tag, digest: undefined });
});

test("keeps a digest beside a tag, and knows where Docker Hub's API is", () => {
  const reference = parseReference(`node:24@${digest}`, "--base");
  expect(reference).toMatchObject({ tag: "24", digest });
  expect(apiHostOf(reference)).toBe("registry-1.docker.io");
});

test.for(["", "example.com/Op", "https://example.com/op", "example.com/../op", "a:99999/op", "op@sha256:abc", "op:"])(
  "refuses %j",
  (text) => expect(() => parseReference(text, "--tag")).toThrow(/^--tag .* is not an image's name/),
);

test.for(["ann:hunter2@example.com/op:1", "https://ann:hunter2/@x@example.com/op"])("hides the login in %j", (text) => {
  expect(() => parseReference(text, "--tag")).toThrow(/^--tag "\*\*\*@example\.com\/op(:1)?" is not/);
});

test("each --platform adds to the list, and the first replaces the default", () => {
  const platformsOf = (...args: string[]) => withBase(new Command()).parse(args, { from: "user" }).opts().platform;
  expect(platformsOf("--platform=linux/s390x")).toBe("linux/s390x");
  expect(platformsOf("--platform=linux/amd64", "--platform=linux/s390x")).toBe("linux/amd64,linux/s390x");
});

test("tells loopback from names that look like it", () => {
  const loopback = ["localhost", "registry.localhost", "127.0.0.1", "127.8.9.10", "[::1]"];
  const others = ["localhost.example.com", "127.0.0.1.example.com", "mylocalhost", "10.0.0.1", "0.0.0.0", "a.local"];
  expect([...loopback, ...others].filter((host) => isLoopback(new URL(`http://${host}:5000`)))).toEqual(loopback);
});

test("a list of platforms means the same however it is typed", () => {
  expect(parsePlatforms("linux/arm64/v8, Linux/AMD64,linux/arm64,")).toEqual(["linux/amd64", "linux/arm64"]);
  expect(parsePlatforms("linux/arm/v7 linux/arm/v6")).toEqual(["linux/arm", "linux/arm/v6"]);
  for (const text of ["", "amd64", "windows/amd64"]) expect(() => parsePlatforms(text)).toThrow("--platform");
});

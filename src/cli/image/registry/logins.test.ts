import { chmodSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { writeFiles } from "../../../../test/support/cli.ts";
import { failureOf, scratchFolder } from "../../../../test/support/loopback-server.ts";
import { findLogin } from "./logins.ts";

const HELPERS = {
  echo: `printf '{"Username":"%s","Secret":"%s"}' "$1" "$(cat)"`,
  identity: `echo '{"Username":"<token>","Secret":"refresh"}'`,
  empty: "echo credentials not found in native keychain; exit 1",
  locked: "echo the keychain is locked; exit 1",
  garbled: "echo hunter2",
};

function loginWith(config: object | string, registry = "example.com") {
  const folder = scratchFolder();
  const isText = typeof config === "string" || Buffer.isBuffer(config);
  writeFiles(folder, { ".docker/config.json": isText ? config : JSON.stringify(config) });
  for (const [name, script] of Object.entries(HELPERS)) {
    writeFiles(folder, { [`docker-credential-${name}`]: `#!/bin/sh\n${script}\n` });
    chmodSync(join(folder, `docker-credential-${name}`), 0o755);
  }
  return findLogin(registry, { HOME: folder, PATH: `${folder}:/usr/bin:/bin` });
}

const auth = Buffer.from("ann:pa:ß").toString("base64");
const ann = { username: "ann", password: "pa:ß" };
const auths = { "example.com": { auth } };

test.for([
  ["a host", { auths }, "example.com", ann],
  ["a name and a password", { auths: { "example.com": ann } }, "example.com", ann],
  ["a URL", { auths: { "https://Example.com/v2/": { auth } } }, "example.com", ann],
  ["a host before a URL", { auths: { "https://example.com": { auth: btoa("b:c") }, ...auths } }, "example.com", ann],
  ["Docker Hub's key", { auths: { "https://index.docker.io/v1/": { auth } } }, "docker.io", ann],
  ["Docker Hub's name", { auths: { "docker.io": { auth } } }, "docker.io", ann],
  ["nothing for another port", { auths }, "example.com:5000", undefined],
  ["nothing for a subdomain", { auths }, "a.example.com", undefined],
  ["nothing in an empty entry", { auths: { "example.com": {} } }, "example.com", undefined],
  ["an identity token", { auths: { "a.io": { identitytoken: "refresh" } } }, "a.io", { identityToken: "refresh" }],
  ["a registry token", { auths: { "a.io": { registrytoken: "t" } } }, "a.io", { registryToken: "t" }],
  ["the store before the file", { auths, credsStore: "echo" }, "example.com", { password: "example.com" }],
  ["Docker Hub in the store", { credsStore: "echo" }, "docker.io", { password: "https://index.docker.io/v1/" }],
  ["a helper before the store", { credsStore: "locked", credHelpers: { "a.io": "echo" } }, "a.io", { username: "get" }],
  [
    "the file for a helper of no name",
    { auths, credsStore: "echo", credHelpers: { "example.com": "" } },
    undefined,
    ann,
  ],
  ["a helper's identity token", { credsStore: "identity" }, "a.io", { identityToken: "refresh" }],
  ["the file if the store has none", { auths, credsStore: "empty" }, "example.com", ann],
  ["nothing in an empty file", "\n", "example.com", undefined],
  ["a file with a byte order mark", `\ufeff${JSON.stringify({ auths })}\r\n`, "example.com", ann],
  ["a file in UTF-16", Buffer.from(`\ufeff${JSON.stringify({ auths })}`, "utf16le"), "example.com", ann],
] as const)("finds %s", async ([, config, registry, expected]) => {
  expect(await loginWith(config, registry)).toEqual(expected && expect.objectContaining(expected));
});

test("DOCKER_CONFIG replaces the home folder's, and need not exist", async () => {
  const HOME = scratchFolder();
  const other = JSON.stringify({ auths: { "a.io": { auth } } });
  writeFiles(HOME, { ".docker/config.json": JSON.stringify({ auths }), "other/config.json": other });
  expect(await findLogin("a.io", { HOME, DOCKER_CONFIG: join(HOME, "other") })).toMatchObject(ann);
  expect(await findLogin("example.com", { HOME, DOCKER_CONFIG: join(HOME, "absent") })).toBeUndefined();
});

test.for([
  ['{"auths": hunter2}', /config\.json is not JSON/],
  [{ auths: { "example.com": "hunter2" } }, /config\.json .*auths\.example\.com/],
  [{ auths: { "example.com": { auth: btoa("hunter2") } } }, /not USER:PASSWORD in base64/],
  [{ credsStore: "desktop" }, /docker-credential-desktop, which .*config\.json names, is not on PATH/],
  [{ credsStore: "locked" }, /docker-credential-locked.*the keychain is locked/],
  [{ credsStore: "garbled" }, /docker-credential-garbled.*did not print a login/],
] as const)("names the cause, and no secret, for %j", async ([config, cause]) => {
  const { message } = await failureOf(loginWith(config));
  expect(message).toMatch(cause);
  expect(message).not.toContain("hunter2");
});

import { createHash } from "node:crypto";
import { once } from "node:events";
import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { basename, join } from "node:path";
import { create } from "tar";
import { expect, onTestFinished, test } from "vitest";
import { downloadReleases, officialReleases } from "./releases.ts";
import { tetheredFolder } from "./tether.ts";

/** Serves a platform's releases on loopback, laid out as their makers do. `send` delivers each program or archive. */
async function mirror(platform, send = (response, body) => response.end(body)) {
  const { path, remove } = await tetheredFolder();
  const files = new Map();
  const server = createServer(({ url }, response) => {
    const body = files.get(url);
    response.writeHead(200, { "content-length": body.length });
    if (typeof body === "string") response.end(body);
    else send(response, body);
  }).listen(0, "127.0.0.1");
  onTestFinished(() => {
    server.close().closeAllConnections();
    return remove();
  });
  await once(server, "listening");
  const local = (url, body) => {
    files.set(new URL(url).pathname, body);
    return `http://127.0.0.1:${server.address().port}${new URL(url).pathname}`;
  };
  const archive = (names) => {
    mkdirSync(join(path, "a/b"), { recursive: true });
    for (const name of [...names, "README"]) writeFileSync(join(path, "a/b", name), name, { mode: 0o755 });
    create({ cwd: path, file: join(path, "archive"), gzip: true, sync: true }, ["a"]);
    return readFileSync(join(path, "archive"));
  };
  const releases = officialReleases(platform, "arm64").map((release) => {
    const body = release.extract ? archive(release.extract) : Buffer.from(basename(release.url));
    const digest = createHash(release.algorithm).update(body).digest("hex");
    const listing = release.extract ? `0000  other.tar.gz\n${digest}  ./${basename(release.url)}\n` : digest;
    return { ...release, url: local(release.url, body), checksumUrl: local(release.checksumUrl, listing) };
  });
  const bin = join(path, "bin");
  const printed = [];
  return { bin, printed, download: () => downloadReleases(releases, bin, { write: (text) => printed.push(text) }) };
}

test.each([
  ["linux", ["etcd", "kube-apiserver", "kube-controller-manager", "kube-scheduler", "kubectl"]],
  ["darwin", ["etcd", "kube-apiserver", "kubectl"]],
])("installs the programs for %s, with progress in plain lines", async (platform, programs) => {
  const { bin, printed, download } = await mirror(platform);
  await download();
  expect(readdirSync(bin)).toEqual(programs);
  for (const name of programs) {
    expect(readFileSync(join(bin, name), "utf8")).toBe(name);
    expect(statSync(join(bin, name)).mode & 0o100).toBe(0o100);
  }
  expect(printed.at(-1)).toMatch(/^\[#{20}\] 100% of .*\n$/);
});

test("refuses a file whose checksum is wrong, without opening it", async () => {
  const { bin, download } = await mirror("linux", (response, body) => response.end(Buffer.alloc(body.length)));
  await expect(download()).rejects.toThrow(/Cannot download .*etcd.*its checksum is/);
  expect(readdirSync(bin)).not.toContain("etcd");
});

test("reports a download that was cut", async () => {
  const cut = (response, body) => response.write(body.subarray(0, 10), () => response.destroy());
  await expect((await mirror("linux", cut)).download()).rejects.toThrow(/Cannot download .*closed.*Try again/);
});

test("names a platform that has no release", () => {
  expect(() => officialReleases("win32", "x64")).toThrow("No control plane is published for win32");
});

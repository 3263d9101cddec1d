import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { connect } from "node:net";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { extract } from "tar";
import { beforeEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { writeFiles } from "../../../test/support/cli.ts";
import { failureOf, listen, scratchFolder, serve } from "../../../test/support/loopback-server.ts";
import { crane, pushBase, type Registry, startGateway, startRegistry } from "../../../test/support/registry.ts";
import { lacksTools } from "../../../test/support/tools.ts";
import { layerOf } from "./layer.ts";
import { publish } from "./publish.ts";
import { checkRequest } from "./request.ts";

const FILES = { "operator.mjs": Buffer.from("console.log(1);\n".repeat(99)), "operator.mjs.map": Buffer.from("{}") };

test("the layer's bytes depend on nothing but the files", () => {
  const { digest } = layerOf(FILES).blob;
  expect(layerOf(Object.fromEntries(Object.entries(FILES).reverse())).blob.digest).toBe(digest);
  expect(digest).toBe("sha256:9915d6ced7ff44f0020c01eaa9dfe8af5862c406fbc5b05ab37d1f0dddd86b57");
});

describe.skipIf(lacksTools("crane"))("with registries", () => {
  // crane shares blobs among its repositories, so a base is in a registry of its own.
  let source: Registry;
  let target: Registry;
  let base: string;
  let said: string[];
  beforeEach(async () => {
    [source, target] = await Promise.all([startRegistry(), startRegistry()]);
    base = await pushBase(source.host);
    said = [];
    const spy = vi.spyOn(console, "error").mockImplementation((line) => said.push(line));
    return async () => {
      spy.mockRestore();
      await Promise.all([source, target].map((registry) => registry[Symbol.asyncDispose]()));
    };
  });

  async function gateway(...args: Parameters<typeof startGateway>) {
    const started = await startGateway(...args);
    onTestFinished(() => started[Symbol.asyncDispose]() as Promise<void>);
    return started;
  }

  async function build(flags = {}, { files = FILES, auths = {}, env = {} } = {}) {
    const HOME = scratchFolder();
    writeFiles(HOME, { ".docker/config.json": JSON.stringify({ auths }) });
    const all = { tag: `${target.host}/team/op:1`, base, platform: "linux/amd64,linux/arm64", push: true, ...flags };
    return publish(files, checkRequest(all), { HOME, ...env });
  }

  const pushTo = ({ host }: Registry, options = {}) => build({ tag: `${host}/team/op:1` }, options);
  const from = ({ host }: Registry) => ({ base: `${host}/base/node:24` });
  const digestIn = (reference: string) => reference.split("@")[1];
  const validate = () => crane("validate", `--remote=${target.host}/team/op:1`);
  const configOf = async (image: string, platform: string) =>
    JSON.parse(await crane("config", image, `--platform=${platform}`));
  const ann = { username: "ann", password: "hunter2" };
  const basic = `Basic ${btoa("ann:hunter2")}`;

  describe("the image", () => {
    test.for(["oci", "docker"] as const)("is valid for both platforms, on a base of %s types", async (types) => {
      const longName = `${"größe".repeat(25)}.mjs`;
      const files = { ...FILES, [longName]: Buffer.from("2") };
      const image = await build({ base: await pushBase(source.host, { types }) }, { files });
      expect(image).toBe(`${target.host}/team/op:1@${await crane("digest", `${target.host}/team/op:1`)}`);
      expect(await validate()).toContain("PASS");
      expect(JSON.parse(await crane("manifest", image)).manifests.map(({ platform }) => platform)).toEqual([
        { os: "linux", architecture: "amd64" },
        { os: "linux", architecture: "arm64", variant: "v8" },
      ]);
      expect(await crane("manifest", image, "--platform=linux/arm64")).not.toContain("vnd.docker");
      const folder = scratchFolder();
      await crane("export", image, join(folder, "files.tar"), "--platform=linux/arm64");
      await extract({ file: join(folder, "files.tar"), cwd: folder });
      expect(readdirSync(folder).sort()).toEqual(["app", "files.tar", "linux-arm64-v8"]);
      for (const [name, bytes] of Object.entries(files)) expect(readFileSync(join(folder, "app", name))).toEqual(bytes);
    });

    test("keeps the base's settings, but for how it starts", async () => {
      const config = { Env: ["MALLOC_ARENA_MAX=8", "PATH=/bin"], Cmd: ["node"], User: "root", Labels: { a: "b" } };
      const image = await build({ base: await pushBase(source.host, { config }) });
      expect((await configOf(image, "linux/amd64")).config).toEqual({
        Env: ["MALLOC_ARENA_MAX=1", "PATH=/bin"],
        Entrypoint: ["node", "/app/operator.mjs"],
        User: "65532:65532",
        WorkingDir: "/app",
        Labels: { a: "b" },
      });
    });

    test("finds Node in a base that has it only as its entrypoint, as distroless does", async () => {
      const config = { Env: ["PATH=/bin"], Entrypoint: ["/nodejs/bin/node"] };
      const image = await build({ base: await pushBase(source.host, { config }) });
      expect((await configOf(image, "linux/amd64")).config.Env).toContain("PATH=/nodejs/bin:/bin");
    });

    test("has one digest, wherever it goes and wherever its base is", async () => {
      const digest = digestIn(await build());
      const same = [
        await build({ push: false, tag: "other:2", platform: "linux/arm64/v8,linux/amd64" }),
        await build({ push: false, output: join(scratchFolder(), "op.tar") }),
        await build({ base: await pushBase(target.host) }),
        await build({ base: `${base}@${await crane("digest", base)}` }),
      ];
      expect(same.map(digestIn)).toEqual(same.map(() => digest));
      expect(digestIn(await build({}, { files: { ...FILES, "operator.mjs": Buffer.from("") } }))).not.toBe(digest);
    });

    test("takes the plain variant of an architecture, unless another is named", async () => {
      await pushBase(source.host, { platforms: ["linux/amd64/v3", "linux/amd64", "linux/arm/v6", "linux/arm/v7"] });
      const { manifests } = JSON.parse(await crane("manifest", await build({ platform: "linux/amd64,linux/arm/v6" })));
      expect(manifests.map(({ platform }) => Object.values(platform).join("/"))).toEqual([
        "linux/amd64",
        "linux/arm/v6",
      ]);
    });

    test.for([true, false])("is refused if the base lacks a platform (index: %s)", async (index) => {
      await pushBase(source.host, { index, platforms: index ? ["linux/amd64", "unknown/unknown"] : ["linux/amd64"] });
      await expect(build()).rejects.toThrow(/has no image for linux\/arm64\. It has linux\/amd64\./);
      expect(await crane("catalog", target.host)).toBe("");
      await build({ platform: "linux/amd64" });
      expect(await validate()).toContain("PASS");
    });

    test("is refused if the base does not exist", async () => {
      await expect(build({ base: `${source.host}/base/node:25` })).rejects.toThrow(
        /base\/node:25.*404.*MANIFEST_UNKNOWN/,
      );
    });
  });

  describe("an archive", () => {
    test("is an OCI layout that holds the whole image under its full name", async () => {
      const folder = scratchFolder();
      const output = join(folder, "op.tar");
      const image = await build({ tag: "op:1", push: false, output });
      await extract({ file: output, cwd: folder, strict: true });
      expect(JSON.parse(readFileSync(join(folder, "index.json"), "utf8")).manifests).toMatchObject([
        { digest: digestIn(image), annotations: { "io.containerd.image.name": "docker.io/library/op:1" } },
      ]);
      await crane("push", folder, `${target.host}/team/op:1`);
      expect(await validate()).toContain("PASS");
    });

    test("does not replace a folder, and names one that is missing", async () => {
      const folder = scratchFolder();
      await expect(build({ push: false, output: folder })).rejects.toThrow("is not a file");
      await expect(build({ push: false, output: join(folder, "a/op.tar") })).rejects.toThrow(
        /Cannot write .*a\/op\.tar/,
      );
    });
  });

  describe("a push", () => {
    const uploads = (requests: string[]) => requests.splice(0).filter((line) => /^PUT .*\/blobs\//.test(line));

    test("sends only what is missing, and reads no layer that it does not send", async () => {
      const [reader, writer] = [await gateway(source), await gateway(target)];
      const flags = { ...from(reader), tag: `${writer.host}/team/op:1` };
      const downloads = () => reader.requests.splice(0).filter((line) => line.includes("/blobs/"));
      await build(flags);
      // Two layers of the base, two configs, and one layer that both platforms share.
      expect([uploads(writer.requests).length, downloads().length]).toEqual([5, 4]);
      await build(flags, { files: { ...FILES, "operator.mjs": Buffer.from("2") } });
      expect([uploads(writer.requests).length, downloads().length]).toEqual([3, 2]);
      // A registry with immutable tags would refuse even the same manifest.
      await build(flags, { files: { ...FILES, "operator.mjs": Buffer.from("2") } });
      expect(writer.requests.map((line) => line.split(" ")[0])).toEqual(["GET", "HEAD"]);
    });

    test.for([
      [201, 3],
      [403, 5],
      [undefined, 5],
    ])("asks the base's own registry to mount its layers, which answers %s", async ([status, sent]) => {
      const front = await gateway(source, (line, response) => {
        if (line.startsWith("HEAD /v2/team/op/blobs/")) return response.writeHead(404).end();
        if (status && line.includes("?mount=")) return response.writeHead(status).end();
      });
      await build({ ...from(front), tag: `${front.host}/team/op:1` });
      expect(front.requests.filter((line) => /\?mount=sha256:\w+&from=base\/node$/.test(line))).toHaveLength(2);
      expect(uploads(front.requests)).toHaveLength(sent);
    });

    test("passes a layer on before it has all arrived", async () => {
      await pushBase(source.host, { content: randomBytes(1 << 20) });
      const arrived = new EventTarget();
      const reader = await gateway(source, async (line, response) => {
        const bytes = Buffer.from(await (await fetch(`http://${source.host}${line.slice(4)}`)).arrayBuffer());
        if (bytes.length < 1 << 20) return;
        response.write(bytes.subarray(0, 1000));
        await once(arrived, "layer");
        return response.end(bytes.subarray(1000));
      });
      const writer = await gateway(target, (_line, _response, { headers }) => {
        if (Number(headers["content-length"]) > 1 << 20) arrived.dispatchEvent(new Event("layer"));
      });
      await build({ ...from(reader), tag: `${writer.host}/team/op:1`, platform: "linux/amd64" });
      expect(await validate()).toContain("PASS");
    });

    test("tries again after a busy answer, or a connection that is cut", async () => {
      const seen = new Set();
      const firstOf = (kind: string) => !seen.has(kind) && seen.add(kind);
      const reader = await gateway(source, (line, response) => {
        if (line.includes("/manifests/") && firstOf("manifest"))
          return response.writeHead(429, { "retry-after": 0 }).end();
        if (!line.includes("/blobs/") || !firstOf(line)) return;
        response.writeHead(200, { "content-length": 100 }).write("{", () => response.destroy());
        return true;
      });
      const writer = await gateway(target, (line, response) => {
        if (/^PUT .*blobs/.test(line) && firstOf("blob")) return response.destroy();
        if (/^PUT .*manifests/.test(line) && firstOf("put")) return response.writeHead(503, { "retry-after": 0 }).end();
      });
      await build({ ...from(reader), tag: `${writer.host}/team/op:1`, platform: "linux/amd64" });
      expect(seen.size).toBe(5);
      expect(await validate()).toContain("PASS");
    });

    test("gives up with the registry's own words, made harmless", async () => {
      const errors = [{ code: "UNAVAILABLE", message: "down\u001b[2J for repair" }];
      const front = await gateway(target, (line, response) => {
        if (line.startsWith("POST"))
          return response.writeHead(503, { "retry-after": 0 }).end(JSON.stringify({ errors }));
      });
      await expect(pushTo(front)).rejects.toThrow("503 (UNAVAILABLE: down for repair)");
      expect(await crane("catalog", target.host)).toBe("");
    });

    test("fails if the registry stores something else", async () => {
      const headers = { "docker-content-digest": `sha256:${"0".repeat(64)}` };
      const front = await gateway(
        target,
        (line, response) => /^PUT .*\/1$/.test(line) && response.writeHead(201, headers).end(),
      );
      await expect(pushTo(front)).rejects.toThrow(/stored sha256:0+/);
    });
  });

  describe("a base that is not what its digests say", () => {
    async function altering(part: string, change: (bytes: Buffer) => Buffer) {
      const manifest = JSON.parse(await crane("manifest", base, "--platform=linux/amd64"));
      const digests = {
        index: "manifests/24",
        manifest: await crane("digest", base, "--platform=linux/amd64"),
        config: manifest.config.digest,
        layer: manifest.layers[0].digest,
      };
      return gateway(source, async (line, response) => {
        if (!line.endsWith(digests[part])) return;
        const reply = await fetch(`http://${source.host}${line.slice(4)}`);
        reply.headers.forEach((value, name) => void (name !== "content-length" && response.setHeader(name, value)));
        return response.end(change(Buffer.from(await reply.arrayBuffer())));
      });
    }
    const flipped = (bytes: Buffer) => bytes.fill(" ", 4, 5);

    test.for([
      ["index", flipped],
      ["manifest", flipped],
      ["config", flipped],
      ["layer", flipped],
      ["layer", (bytes) => bytes.subarray(1)],
      ["layer", (bytes) => Buffer.concat([bytes, bytes])],
    ] as const)("is neither pushed nor written (%s, case %#)", async ([part, change]) => {
      const flags = from(await altering(part, change));
      await expect(build(flags)).rejects.toThrow("does not match its digest");
      expect(await crane("catalog", target.host)).toBe("");
      const folder = scratchFolder();
      const output = join(folder, "op.tar");
      writeFileSync(output, "earlier");
      await expect(build({ ...flags, push: false, output })).rejects.toThrow("does not match its digest");
      expect([readdirSync(folder), readFileSync(output, "utf8")]).toEqual([["op.tar"], "earlier"]);
    });

    test("is refused if it is a web page, or has no end", async () => {
      const answering = (body) =>
        gateway(source, (line, response) => line.includes("/manifests/") && response.end(body));
      await expect(build(from(await answering("<html>")))).rejects.toThrow("is not an image");
      await expect(build(from(await answering(Buffer.alloc(5 << 20))))).rejects.toThrow("more than 4 MiB");
    });
  });

  describe("logging in", () => {
    /** A registry whose tokens come from another server, and all expire at the first request that matches each of `expiries`. */
    async function guarded(registry: Registry, { expiries = [], open = false, prefix = "" } = {}) {
      const tokens = new Map<string, string>();
      const service = await gateway(registry, async (line, response, request) => {
        const isPost = line.startsWith("POST");
        const form = new URLSearchParams(isPost ? await text(request) : request.url.split("?")[1]);
        const known = isPost ? form.get("refresh_token") === "refresh" : request.headers.authorization === basic;
        if (form.get("service") !== "a, b" || !(known || open)) return response.writeHead(401).end();
        const token = randomBytes(8).toString("hex");
        tokens.set(`Bearer ${token}`, form.getAll("scope").join(" "));
        return response.end(JSON.stringify(isPost ? { access_token: token } : { token }));
      });
      const front = await gateway(registry, (line, response, { headers }) => {
        if (expiries[0]?.test(line) && expiries.shift()) tokens.clear();
        const name = /\/v2\/(.*)\/(blobs|manifests)\//.exec(line)?.[1];
        const scope = `repository:${prefix}${name}:pull${/^P/.test(line) ? ",push" : ""}`;
        if (tokens.get(headers.authorization)?.includes(scope)) return;
        const bearer = `Bearer realm="http://${service.host}/token?v=1",service="a, b",scope="${scope}"`;
        const challenges = ['Basic realm="x"', bearer];
        return response.writeHead(401, { "www-authenticate": challenges }).end();
      });
      return { front, service };
    }

    test("answers a Basic challenge", async () => {
      const front = await gateway(target, (_line, response, { headers }) => {
        if (headers.authorization !== basic) return response.writeHead(401, { "www-authenticate": "BASIC" }).end();
      });
      await expect(pushTo(front)).rejects.toThrow(/config\.json has no login for 127/);
      await pushTo(front, { auths: { [front.host]: ann } });
      expect(await validate()).toContain("PASS");
    });

    test.for([ann, { identitytoken: "refresh" }])("gets one token with %j, and shows only that", async (login) => {
      const { front, service } = await guarded(target);
      await pushTo(front, { auths: { [front.host]: login } });
      expect(await validate()).toContain("PASS");
      expect(service.requests).toHaveLength(1);
      expect([...front.authorizations]).toEqual([undefined, expect.stringMatching(/^Bearer/)]);
    });

    test("gets another when a token expires", async () => {
      const { front, service } = await guarded(target, { expiries: [/^PUT .*blobs/, /^PUT .*manifests/] });
      await pushTo(front, { auths: { [front.host]: ann } });
      expect(await validate()).toContain("PASS");
      expect(service.requests).toHaveLength(3);
    });

    test("asks for the scope that a challenge names", async () => {
      const { front } = await guarded(source, { open: true, prefix: "mirror/" });
      await build(from(front));
      expect(await validate()).toContain("PASS");
    });

    test("reads a public base with a token for nobody, and not with the target's login", async () => {
      const { front, service } = await guarded(source, { open: true });
      await build(from(front), { auths: { [target.host]: ann } });
      expect(service.requests).toEqual(["GET /token?v=1&service=a,+b&scope=repository:base/node:pull"]);
      expect([...service.authorizations]).toEqual([undefined]);
    });

    test("asks for the right to read the base that it mounts from", async () => {
      const { front, service } = await guarded(source);
      await build({ ...from(front), tag: `${front.host}/team/op:1` }, { auths: { [front.host]: ann } });
      expect(service.requests.at(-1)).toMatch(/scope=repository:team\/op:pull,push&scope=repository:base\/node:pull$/);
    });

    test("says that a login was refused, without repeating it", async () => {
      const { front } = await guarded(target);
      const { message } = await failureOf(pushTo(front, { auths: { [front.host]: { ...ann, password: "wrong" } } }));
      expect(message).toMatch(/401.*The login for 127\S+ in .*config\.json/s);
      expect(message + said).not.toContain("wrong");
    });

    /** A registry that wants a password, and sends blobs to `store` and from it. */
    function storingIn(store: Registry, registry: Registry) {
      return gateway(registry, (line, response, { headers, url }) => {
        if (headers.authorization !== basic) return response.writeHead(401, { "www-authenticate": "Basic" }).end();
        const location = `http://${store.host}${url}`;
        if (/^(GET|HEAD) .*\/blobs\//.test(line))
          return response.writeHead(307, { location: `${location}?sig=s3` }).end();
        if (line.startsWith("POST")) return response.writeHead(202, { location: `${location}1?sig=s3` }).end();
      });
    }

    test("shows no login to the server that a download or an upload is sent to", async () => {
      const stores = [await gateway(source), await gateway(target)];
      const [reader, writer] = [await storingIn(stores[0], source), await storingIn(stores[1], target)];
      await build(
        { ...from(reader), tag: `${writer.host}/team/op:1` },
        { auths: { [reader.host]: ann, [writer.host]: ann } },
      );
      expect(await validate()).toContain("PASS");
      expect(stores[1].requests).toContainEqual(expect.stringMatching(/^PUT .*\?sig=s3&digest=sha256:/));
      expect(stores.map(({ authorizations }) => [...authorizations])).toEqual([[undefined], [undefined]]);
    });

    test("does not answer that server's challenge, or print its signed URL", async () => {
      const store = await gateway(source, (_line, response, { headers }) =>
        response.writeHead(401, { "www-authenticate": `Bearer realm="http://${headers.host}/token"` }).end(),
      );
      const front = await storingIn(store, source);
      const { message } = await failureOf(build(from(front), { auths: { [front.host]: ann } }));
      expect(message).toContain(`${store.host} answered 401`);
      expect(message).not.toContain("sig=");
      expect([...store.authorizations]).toEqual([undefined]);
    });

    test("does not follow the token service to another server with an identity token", async () => {
      const other = await gateway(target);
      const front = await gateway(target, (line, response, { headers }) =>
        line.includes("/token")
          ? response.writeHead(307, { location: `http://${other.host}/token` }).end()
          : response.writeHead(401, { "www-authenticate": `Bearer realm="http://${headers.host}/token"` }).end(),
      );
      await expect(pushTo(front, { auths: { [front.host]: { identitytoken: "refresh" } } })).rejects.toThrow("307");
      expect(other.requests).toEqual([]);
    });
  });

  describe("connections", () => {
    /** Takes every connection that is not for loopback, and leads it to `port`. */
    async function proxyTo(port: string) {
      const asked: string[] = [];
      const server = createServer().on("connect", ({ url }, socket) => {
        asked.push(url);
        socket.write("HTTP/1.1 200 OK\r\n\r\n");
        socket.pipe(connect(Number(port), "127.0.0.1").on("error", () => {})).pipe(socket);
      });
      const proxy = `127.0.0.1:${(await listen(server)).port}`;
      return { asked, env: { HTTP_PROXY: proxy, HTTPS_PROXY: proxy } };
    }

    test("never fall back to plain HTTP away from loopback", async () => {
      const front = await gateway(target);
      const { asked, env } = await proxyTo(front.host.split(":")[1]);
      await expect(build({ tag: "registry.test/op:1" }, { env })).rejects.toThrow(/registry\.test.*HTTPS/);
      expect([asked, front.requests]).toEqual([["registry.test:443"], []]);
    });

    test.for([
      [307, { location: "http://store.test/blob" }],
      [401, { "www-authenticate": 'Bearer realm="http://store.test/token"' }],
    ] as const)("are not led there by a %s", async ([status, headers]) => {
      const front = await gateway(target, (_line, response) => response.writeHead(status, headers).end());
      const { asked, env } = await proxyTo(target.host.split(":")[1]);
      await expect(pushTo(front, { env })).rejects.toThrow(/http:\/\/store\.test.*only on loopback/);
      expect(asked).toEqual([]);
    });

    test("refuse a certificate that is not trusted, on loopback too", async () => {
      const { port, requests } = await serve((_request, response) => response.end(), { http1: true });
      await expect(build({ tag: `127.0.0.1:${port}/op:1` })).rejects.toThrow(/certificate.*NODE_EXTRA_CA_CERTS/);
      expect(requests).toEqual([]);
    });

    test("end at a loop of redirects, and at a registry that is not running", async () => {
      const front = await gateway(target, (_line, response) => response.writeHead(302, { location: "/v2/" }).end());
      await expect(pushTo(front)).rejects.toThrow("redirects");
      await front[Symbol.asyncDispose]();
      await expect(pushTo(front)).rejects.toThrow(`Cannot reach ${front.host}`);
    });
  });
});

test.for([
  [{ tag: `op@sha256:${"a".repeat(64)}` }, "cannot have a digest"],
  [{ tag: "op:latest", push: true }, "names no registry"],
  [{ output: "" }, "--output"],
  [{ output: "absent/op.tar" }, "Cannot write absent/op.tar, because there is no folder absent."],
  [{ output: "package.json/op.tar" }, "there is no folder package.json"],
] as const)("refuses %j before it builds", ([flags, cause]) => {
  expect(() => checkRequest({ tag: "op:1", base: "127.0.0.1/node", platform: "linux/amd64", ...flags })).toThrow(cause);
});

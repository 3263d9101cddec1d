import { once } from "node:events";
import { createServer } from "node:http";
import { createServer as createTcpServer } from "node:net";
import { expect, onTestFinished, test, vi } from "vitest";
import { listen } from "../../test/checker.ts";
import { Resolver } from "./resolver.ts";
import { runChecks } from "./run.ts";

const common = { name: "a", timeout_seconds: 10 };

test("does not give up on a host's first address after a quarter of a second", async () => {
  const port = Number((await listen(createServer((_request, response) => response.end()))).split(":")[1]);
  const fellBack = vi.fn((socket) => socket.destroy());
  const second = createTcpServer(fellBack).listen(port, "127.0.0.2");
  await once(second, "listening");
  const addresses = ["127.0.0.1", "127.0.0.2"].map((address) => ({ address, family: 4 }));
  const lookup = vi.spyOn(Resolver.prototype, "lookup").mockImplementation((_signal, _host, _options, found) => {
    setImmediate(() => {
      found(null, addresses);
      // The connection is noticed late, as with a far host or a busy node.
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 300);
    });
  });
  onTestFinished(() => {
    lookup.mockRestore();
    second.close();
  });
  const address = `far.test:${port}`;
  const results = await runChecks(
    [
      { ...common, type: "tcp", address },
      { ...common, type: "cert", address, min_days_valid: 1 },
      { ...common, type: "http", url: `http://${address}` },
    ],
    1,
  );
  expect(fellBack).toHaveBeenCalledTimes(0);
  expect(results.map(({ message }) => message)).toEqual([
    `connected to ${address}`,
    expect.stringMatching(/^TLS failed/),
    "status 200",
  ]);
});

test("follows a redirect whose location is in UTF-8", async () => {
  const location = Buffer.from("/café").toString("latin1");
  const address = await listen(
    createServer(({ url }, response) => {
      if (url === "/") response.writeHead(302, { location }).end();
      else response.writeHead(url === "/caf%C3%A9" ? 200 : 404).end();
    }),
  );
  const [result] = await runChecks([{ ...common, type: "http", url: `http://${address}` }], 1);
  expect(result?.message).toBe("status 200 after 1 redirect");
});

test.for<[number, string]>([
  [60, "status 200"],
  [65, "Parse Error: Header overflow"],
])("says of %i KiB of headers: %s", async ([kib, message]) => {
  const policy = "x".repeat(kib * 1024);
  const address = await listen(
    createServer((_request, response) => response.setHeader("content-security-policy", policy).end()),
  );
  const [result] = await runChecks([{ ...common, type: "http", url: `http://${address}` }], 1);
  expect(result?.message).toBe(message);
});

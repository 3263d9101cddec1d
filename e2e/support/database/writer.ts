// A client that commits numbered rows through the Service, and remembers which were acknowledged.
// GET /progress counts them, and GET /audit says which of them are not there.
import { setTimeout as sleep } from "node:timers/promises";
import pg from "pg";
import { serveProgress } from "../progress.ts";

const acknowledged: number[] = [];

async function session<T>(use: (client: pg.Client) => Promise<T>, timeout: number): Promise<T> {
  const client = new pg.Client({
    // The last release wrote no nodeUrl, and its clients use no TLS.
    connectionString: process.env.nodeUrl ?? process.env.url,
    connectionTimeoutMillis: 2000,
    query_timeout: timeout,
  });
  client.on("error", () => {});
  try {
    await client.connect();
    return await use(client);
  } finally {
    void client.end();
  }
}

async function audit(client: pg.Client) {
  const expected = [...acknowledged];
  const stored = new Set((await client.query("SELECT n FROM commits")).rows.map(({ n }) => n));
  return expected.filter((n) => !stored.has(n));
}

const noteWrite = serveProgress(
  () => ({ acknowledged: acknowledged.length }),
  () => session(audit, 10_000),
);

let next = 0;
async function write(client: pg.Client): Promise<never> {
  if (acknowledged.length === 0) await client.query("CREATE TABLE IF NOT EXISTS commits (n int PRIMARY KEY)");
  for (;;) {
    const n = next++;
    await client.query("INSERT INTO commits VALUES ($1)", [n]);
    acknowledged.push(n);
    noteWrite();
    await sleep(30);
  }
}
for (;;) await session(write, 3000).catch(() => sleep(200));

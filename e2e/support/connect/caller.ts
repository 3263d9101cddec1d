// An operator that does with `ctx.connect` what each of its resources asks.
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createConnection } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { type Address, defineController, defineOperator, defineResource, type Operator, z } from "trimtab";
import { Pod } from "trimtab/kinds";
import { type Counts, PORTS } from "./ports.ts";

export const Call = defineResource({
  group: "e2e.example.com",
  version: "v1",
  kind: "Call",
  spec: z.object({
    pod: z.string(),
    port: z.int(),
    act: z.enum(["echo", "stall", "hang"]),
    cluster: z.string().optional(),
  }),
  status: z.object({ intact: z.array(z.boolean()), open: z.int(), flooded: z.int() }),
});

const calls = defineController(Call, {
  reads: [Pod],
  connects: true,
  otherClusters: true,
  timeout: "20s",
  async reconcile({ spec, status }, ctx): Promise<void> {
    if (status?.open !== undefined) return;
    const there = spec.cluster ? await ctx.cluster(spec.cluster) : ctx;
    const pod = (await there.get(Pod, spec.pod)) as Pod;
    const address = await there.connect(pod, spec.port);
    const { host, port } = await there.connect(pod, PORTS.counts);
    const counts = async (): Promise<Counts> => (await fetch(`http://${host}:${port}`)).json() as Promise<Counts>;
    if (spec.act === "echo") ctx.status.intact = await Promise.all([echo(address), echo(address)]);
    else createConnection(address).on("error", () => {});
    if (spec.act === "hang") {
      ctx.status.open = (await counts()).open;
      await new Promise(() => {});
    }
    // Every connection is still open when this returns.
    Object.assign(ctx.status, await settled(counts));
  },
});

async function echo(address: Address): Promise<boolean> {
  const sent = randomBytes(4 * 2 ** 20);
  const socket = createConnection(address).on("error", () => {});
  const chunks: Buffer[] = [];
  let received = 0;
  socket.on("data", (chunk: Buffer) => {
    chunks.push(chunk);
    received += chunk.length;
  });
  socket.write(sent);
  while (received < sent.length) await once(socket, "data");
  return Buffer.concat(chunks).equals(sent);
}

async function settled(counts: () => Promise<Counts>): Promise<Counts> {
  for (let before = await counts(); ; ) {
    await sleep(500);
    const now = await counts();
    if (now.flooded === before.flooded) return now;
    before = now;
  }
}

export function caller(name: string): Operator {
  return defineOperator({ name, controllers: [calls] });
}

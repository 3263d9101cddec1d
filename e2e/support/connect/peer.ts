// The pod that `ctx.connect` reaches.
import { createServer as createHttpServer } from "node:http";
import { createServer, type Socket } from "node:net";
import { pipeline } from "node:stream";
import { type Counts, PORTS } from "./ports.ts";

const counts: Counts = { open: 0, flooded: 0 };

function serve(port: number, source: (socket: Socket) => Iterable<Buffer> | Socket): void {
  createServer((socket) => {
    counts.open++;
    socket.on("close", () => counts.open--);
    pipeline(source(socket), socket, () => socket.destroy());
  }).listen(port);
}

serve(PORTS.echo, (socket) => socket);
serve(PORTS.flood, function* () {
  const chunk = Buffer.alloc(65536);
  for (; counts.flooded < 2 ** 30; counts.flooded += chunk.length) yield chunk;
});
createHttpServer((_request, response) => response.end(JSON.stringify(counts))).listen(PORTS.counts);

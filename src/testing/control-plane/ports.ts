import { randomInt } from "node:crypto";
import { createServer } from "node:net";
import { messageOf } from "../../base/errors.ts";

const ATTEMPTS = 5;

/** Below the range of outgoing connections, so that none takes the port while its server restarts. */
export async function freePort(): Promise<number> {
  const port = randomInt(15_000, 30_000);
  const isFree = await new Promise<boolean>((resolve, reject) => {
    const server = createServer();
    server.once("error", (error: NodeJS.ErrnoException) =>
      error.code === "EADDRINUSE" ? resolve(false) : reject(error),
    );
    server.listen(port, "127.0.0.1", () => server.close(() => resolve(true)));
  });
  return isFree ? port : freePort();
}

/** Another process can take a port between `freePort` and its use: `start` is then called again. */
export async function retryLostPort<T>(start: () => Promise<T>): Promise<T> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await start();
    } catch (error) {
      if (attempt === ATTEMPTS || !messageOf(error).includes("address already in use")) throw error;
    }
  }
}

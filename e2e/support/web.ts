// A web server to deploy, and requests to its Service. They come from a pod, as a Service is not reachable from
// outside every cluster.
import { eventually } from "trimtab/testing";
import { expect } from "vitest";
import type { ImageRecipe, Scene } from "../harness/test.ts";

export const WEB = { one: "e2e/web:1", two: "e2e/web:2", missing: "registry.invalid/missing:1" };

function server(answer: string): ImageRecipe {
  return {
    files: { "/www/index.html": { text: `${answer}\n` }, "/www/health": { text: "ok\n" } },
    entrypoint: ["sh", "-c", "trap exit TERM; httpd -f -p 8080 -h /www & wait"],
    user: 65532,
  };
}

/** Each answers on port 8080 with its own key in `WEB`. */
export const webImages = { [WEB.one]: server("one"), [WEB.two]: server("two") };

const UNTIL_TOLD = `
  for _ in $(seq 3000); do
    timeout 3 wget -qO- "$0" 2>&1 || echo failed
    [ -e /tmp/stop ] && exit
    sleep 0.05
  done
  echo "ran out of requests"`;

export interface Visitor {
  /** Waits until the URL gives this answer. */
  sees(answer: string): Promise<void>;
  /** Sends request after request, from before `work` starts until it has ended. Returns each answer or error. */
  during(work: () => Promise<void>): Promise<string[]>;
}

export async function visitor(
  { startPod, kubectl }: Pick<Scene, "startPod" | "kubectl">,
  url: string,
): Promise<Visitor> {
  await startPod("visitor", WEB.one);
  const exec = (...command: string[]) => kubectl("exec", "visitor", "--", ...command);
  return {
    async sees(answer) {
      const check = async () => expect(await exec("timeout", "3", "wget", "-qO-", url)).toBe(`${answer}\n`);
      await eventually(check, { timeout: "90s", interval: 500 });
    },
    async during(work) {
      const loop = exec("sh", "-c", `(${UNTIL_TOLD}) >/tmp/answers`, url);
      const driver = eventually(() => exec("test", "-s", "/tmp/answers"))
        .then(work)
        .finally(() => exec("touch", "/tmp/stop"));
      await Promise.all([loop, driver]);
      return (await exec("cat", "/tmp/answers")).trim().split("\n");
    },
  };
}

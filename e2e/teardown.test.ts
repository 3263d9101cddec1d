import { once } from "node:events";
import { existsSync } from "node:fs";
import { readFile, readlink } from "node:fs/promises";
import { join } from "node:path";
import type { Readable } from "node:stream";
import { eventually } from "trimtab/testing";
import { expect, test } from "vitest";
import { kill, spawnTethered } from "../src/testing/control-plane/tether.ts";
import { whyNoNode } from "./harness/host.ts";

test.skipIf(whyNoNode().length > 0).for(["SIGINT", "SIGKILL"] as const)(
  "%s leaves nothing of a node",
  async (signal) => {
    const holder = spawnTethered(
      process.execPath,
      ["--import=tsx", join(import.meta.dirname, "support/hold-node.ts")],
      {
        stdio: ["ignore", "pipe", "inherit"],
      },
    );
    const folder = String(await once(holder.stdout as Readable, "data")).trim();
    await eventually(() => existsSync(join(folder, "containerd.sock")), { timeout: "90s" });
    const pid = (await readFile(join(folder, "pid"), "utf8")).trim();
    const group = `/sys/fs/cgroup/pids${/:pids:(.*)/.exec(await readFile(`/proc/${pid}/cgroup`, "utf8"))?.[1]}`;
    const processes = (await readFile(join(group, "cgroup.procs"), "utf8")).trim().split("\n");
    const programs = () => Promise.all(processes.map((each) => readlink(`/proc/${each}/exe`).catch(() => "")));
    expect((await programs()).join()).toContain("containerd");

    await kill(holder, signal);
    await eventually(() => !existsSync(folder));
    expect(existsSync(group)).toBe(false);
    expect((await programs()).join("")).toBe("");
  },
);

// What the machine must offer. A lack named here is a reason to skip; every other problem is a failure.
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";

/** The kubelet will not start without any one of these. */
export const CGROUP_CONTROLLERS = "cpu cpuacct cpuset memory devices freezer blkio pids systemd".split(" ");

export function whyNoImages(): string[] {
  const system = existsSync("/etc/os-release") ? readFileSync("/etc/os-release", "utf8") : "";
  return unmet({
    "This is not Debian 12, whose packages the images and the node are made from.":
      /^ID=debian$/m.test(system) && /^VERSION_ID="12"$/m.test(system),
    "micromamba, which installs conda-forge's packages, is not on PATH.": succeeds("micromamba", "--version"),
  });
}

export function whyNoNode(): string[] {
  if (process.getuid?.() !== 0) return ["Only root can run a kubelet.", ...whyNoImages()];
  const lacking = CGROUP_CONTROLLERS.filter((name) => !succeeds("test", "-w", `/sys/fs/cgroup/${name}/tasks`));
  const namespaces = ["--net", "--mount", "--pid", "--cgroup", "--uts", "--ipc", "--fork"];
  return [
    ...whyNoImages(),
    ...unmet({
      [`The node needs cgroup v1, and /sys/fs/cgroup has no writable v1 hierarchy for ${lacking.join(", ")}.`]:
        !lacking.length,
      "This process may not make namespaces, as in an unprivileged container.": succeeds(
        "unshare",
        ...namespaces,
        "true",
      ),
      "The kernel module br_netfilter is not loaded.": existsSync("/proc/sys/net/bridge"),
    }),
  ];
}

function unmet(conditions: Record<string, boolean>): string[] {
  return Object.keys(conditions).filter((lack) => !conditions[lack]);
}

function succeeds(program: string, ...args: string[]): boolean {
  return spawnSync(program, args, { stdio: "ignore" }).status === 0;
}

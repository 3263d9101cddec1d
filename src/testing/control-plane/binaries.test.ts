import { existsSync, mkdirSync, readdirSync, utimesSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { findBinaries, installOnce } from "./binaries.ts";
import { startCluster } from "./start-cluster.ts";
import { tetheredFolder } from "./tether.ts";

async function scratch() {
  const folder = await tetheredFolder();
  onTestFinished(folder.remove);
  return folder.path;
}

async function fill(folder, names = ["program"]) {
  mkdirSync(folder, { recursive: true });
  for (const name of names) writeFileSync(join(folder, name), "", { mode: 0o755 });
}

test("KUBEBUILDER_ASSETS must hold what envtest needs", async () => {
  const folder = await scratch();
  await fill(folder, ["etcd", "kubectl"]);
  await expect(findBinaries({ KUBEBUILDER_ASSETS: folder })).rejects.toThrow("holds no executable kube-apiserver");
});

test("refuses to simulate the controllers when the real ones are demanded", async () => {
  const folder = await scratch();
  await fill(folder, ["etcd", "kubectl", "kube-apiserver"]);
  vi.stubEnv("KUBEBUILDER_ASSETS", folder);
  onTestFinished(() => vi.unstubAllEnvs());
  await expect(startCluster({ controllers: true, context: false })).rejects.toThrow("lack kube-controller-manager");
});

test("concurrent installs do the work once, and leave nothing else", async () => {
  const home = join(await scratch(), "home");
  const counted = vi.fn(fill);
  await Promise.all([1, 2, 3].map(() => installOnce(home, counted)));
  expect(counted).toHaveBeenCalledOnce();
  expect(readdirSync(dirname(home), { recursive: true })).toEqual(["home", "home/program"]);
});

test("a failed install leaves no half of itself", async () => {
  const home = join(await scratch(), "home");
  const failing = (folder) => fill(folder).then(() => Promise.reject(new Error("cut")));
  await expect(installOnce(home, failing)).rejects.toThrow("cut");
  expect(existsSync(home)).toBe(false);
});

test("takes over from an install that was killed", async () => {
  const home = join(await scratch(), "home");
  await fill(`${home}.partial/old/install`, ["half"]);
  mkdirSync(`${home}.lock`);
  utimesSync(`${home}.lock`, 0, 0);
  await installOnce(home, fill);
  expect(readdirSync(dirname(home), { recursive: true })).toEqual(["home", "home/program"]);
});

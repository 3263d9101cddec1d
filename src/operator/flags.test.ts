import { expect, test } from "vitest";
import * as z from "zod";
import { parseFlags } from "./flags.ts";

const own = z.object({
  maxCpu: z.int().min(1).default(2),
  regions: z.array(z.string()).default([]),
  dryRun: z.boolean().default(false),
});
const parse = (...args: string[]) => parseFlags("test", own, args);

test("the defaults are controller-runtime's", () => {
  expect(parse()).toMatchObject({
    metricsBindAddress: { port: 8080 },
    healthProbeBindAddress: { port: 8081 },
    maxConcurrentReconciles: 16,
    leaderElect: false,
    leaderElectLeaseDuration: 15_000,
    leaderElectRenewDeadline: 10_000,
    leaderElectRetryPeriod: 2000,
    own: { maxCpu: 2, regions: [], dryRun: false },
  });
});

test("flags are written as for a Go program", () => {
  const args = "--leader-elect --enable-webhooks=false --namespace a --namespace=b,a --metrics-bind-address=0";
  const more =
    "--health-probe-bind-address [::1]:9 --leader-elect-lease-duration=1m30s --max-cpu=4 --regions=x,y --regions z --dry-run";
  expect(parse(...`${args} ${more}`.split(" "))).toMatchObject({
    leaderElect: true,
    enableWebhooks: false,
    namespace: ["a", "b"],
    metricsBindAddress: false,
    healthProbeBindAddress: { host: "::1", port: 9 },
    leaderElectLeaseDuration: 90_000,
    own: { maxCpu: 4, regions: ["x", "y", "z"], dryRun: true },
  });
});

test.for([
  ["--namespace=", "Name a namespace"],
  ["--leader-elect=maybe", "true or false"],
  ["--max-concurrent-reconciles=0", "1 or more"],
  ["--metrics-bind-address=8080", "HOST:PORT"],
  ["--leader-elect-retry-period=2", "not a duration"],
  ["--leader-elect-renew-deadline=20s", "must be longer"],
  ["--watch-label-selector=a b", "not a label selector"],
  ["--max-cpu=0", "--max-cpu: "],
] as const)("%s is refused", ([flag, cause]) => {
  expect(() => parse(flag)).toThrow(cause);
});

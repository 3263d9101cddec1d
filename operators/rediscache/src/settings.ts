// From the spec to what each pod is given. Users' text reaches Redis only as an argument of CONFIG SET.
import { compareQuantities } from "trimtab";
import { START_UP_KEYS } from "./config-keys.ts";
import type { RedisCache } from "./rediscache.ts";
import type { Role } from "./state.ts";

type Spec = RedisCache["spec"];
type Amounts = Readonly<Record<string, string | number>>;

interface Settings {
  readonly live: Readonly<Record<Role, ReadonlyMap<string, string>>>;
  /** For every pod, since any may become master. The master's value wins. */
  readonly startUp: ReadonlyMap<string, string>;
  readonly rejected: readonly string[];
}

export function settingsOf(spec: Spec): Settings {
  const live = { master: new Map<string, string>(), replica: new Map<string, string>() };
  const startUp = new Map<string, string>();
  const rejected: string[] = [];
  for (const [role, given] of [
    ["replica", spec.slaveConfig],
    ["master", spec.masterConfig],
  ] as const) {
    for (const [key, value] of Object.entries(given?.config ?? {})) {
      const check = START_UP_KEYS.get(key);
      // Redis ignores case, which would let a managed key through.
      if (!/^[a-z][a-z0-9._-]*$/.test(key)) rejected.push(`${JSON.stringify(key)}: not a setting's name in lower case`);
      else if (key.startsWith("tls-")) rejected.push(`${key}: the operator manages it, so it is ignored`);
      else if (!check) live[role].set(key, String(value));
      else if (check.pattern.test(String(value))) startUp.set(key, String(value));
      else rejected.push(`${key}: must be ${check.expected}`);
    }
  }
  return { live, startUp, rejected };
}

export function resourcesOf({ masterConfig, slaveConfig }: Spec): { requests: Amounts; limits: Amounts } {
  const [master, replica] = [masterConfig?.resources, slaveConfig?.resources];
  const requests = larger(master?.requests, replica?.requests);
  const limits = larger(master?.limits, replica?.limits);
  // One role's request may be above the other's limit.
  const capped = Object.fromEntries(Object.entries(requests).filter(([name]) => name in limits));
  return acceptable(requests, larger(limits, capped));
}

/** Each role's amounts suit a pod, but a mixture of the two may not. */
function acceptable(requests: Amounts, limits: Amounts): { requests: Amounts; limits: Amounts } {
  const isHuge = (name: string): boolean => name.startsWith("hugepages-");
  const isDevice = (name: string): boolean => name.includes("/") && !name.includes("kubernetes.io/");
  // Devices and huge pages cannot be overcommitted.
  const raised = Object.entries(limits).filter(([name]) => name in requests && (isHuge(name) || isDevice(name)));
  const names = Object.keys({ ...requests, ...limits });
  // Huge pages need an amount of one of these, and `larger` drops an amount of zero.
  const isAlone = names.some(isHuge) && !names.includes("cpu") && !names.includes("memory");
  return { requests: { ...larger(requests, Object.fromEntries(raised)), ...(isAlone && { cpu: 0 }) }, limits };
}

function larger(a: Amounts = {}, b: Amounts = {}): Amounts {
  const above = Object.entries(b).filter(([name, amount]) => compareQuantities(amount, a[name] ?? 0) > 0);
  return { ...a, ...Object.fromEntries(above) };
}

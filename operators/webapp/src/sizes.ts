import { compareQuantities } from "trimtab";
import type { WebApp } from "./webapp.ts";

export const MEASURES = ["cpu", "memory"] as const;
export type Amounts = Record<(typeof MEASURES)[number], string | number>;

const SIZES: Record<WebApp["spec"]["size"], { requests: Amounts; limits: Amounts }> = {
  small: { requests: { cpu: "100m", memory: "128Mi" }, limits: { cpu: "200m", memory: "256Mi" } },
  medium: { requests: { cpu: "250m", memory: "256Mi" }, limits: { cpu: "500m", memory: "512Mi" } },
  large: { requests: { cpu: "500m", memory: "512Mi" }, limits: { cpu: "1", memory: "1Gi" } },
};

/** The size, with `resources` over it. A preset gives way where it would put a request above its limit. */
export function resourcesFor({ size, resources = {} }: WebApp["spec"]): { requests: Amounts; limits: Amounts } {
  const requests = { ...SIZES[size].requests, ...resources.requests };
  const limits = { ...SIZES[size].limits, ...resources.limits };
  for (const measure of MEASURES) {
    if (compareQuantities(requests[measure], limits[measure]) <= 0) continue;
    if (resources.limits?.[measure] === undefined) limits[measure] = requests[measure];
    else if (resources.requests?.[measure] === undefined) requests[measure] = limits[measure];
  }
  return { ...resources, requests, limits };
}

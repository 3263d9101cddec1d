// The ports that the operator's flags make its pod listen on. `chart-helpers.ts` applies the same rules to Helm's `args`.
import type { Flags } from "../operator/flags.ts";
import { WEBHOOK_PORT } from "../webhook/configurations.ts";

/** By the name of the container's port, which is how the Services, the probes and the ServiceMonitor refer to it. */
export const PORT_FLAGS = {
  metrics: "--metrics-bind-address",
  health: "--health-probe-bind-address",
  webhook: "--webhook-bind-address",
} as const;

type PortName = keyof typeof PORT_FLAGS;
export type Ports = { readonly [Name in PortName]?: number };

export const LOOPBACK = /^(localhost|127\.[0-9.]+|::1)$/;

export const PORT_MISTAKES = {
  unfixed: "needs a fixed port, as in :10250.",
  hidden: "must be reachable from outside the pod, so leave out the host.",
  taken: "has the same port as",
  url: "--webhook-url is for an operator outside the cluster. To move the port, use --webhook-bind-address.",
  unserved: "The install registers webhooks, so the operator must serve them.",
  unscraped: "There is nothing to scrape, since `args` turns the metrics off or keeps them inside the pod.",
  unencrypted: "--metrics-cert-dir needs --metrics-secure.",
  unwatched: "Turn on `serviceMonitor` too. Without the metrics, the alerts would say that there is no leader.",
} as const;

/** Those that can be reached from outside the pod. Throws if the install could not work with these flags. */
export function portsOf(flags: Flags, servesWebhooks: boolean): Ports {
  if (servesWebhooks && flags.webhookUrl) throw new Error(PORT_MISTAKES.url);
  const addresses = {
    metrics: flags.metricsBindAddress,
    health: flags.healthProbeBindAddress,
    webhook: servesWebhooks && (flags.webhookBindAddress ?? { host: undefined, port: WEBHOOK_PORT }),
  };
  const taken = new Map<number, string>();
  const ports: Partial<Record<PortName, number>> = {};
  for (const [name, flag] of Object.entries(PORT_FLAGS) as [PortName, string][]) {
    const address = addresses[name];
    if (!address) continue;
    const { host = "", port } = address;
    if (port === 0) throw new Error(`${flag} ${PORT_MISTAKES.unfixed}`);
    if (taken.has(port)) throw new Error(`${flag} ${PORT_MISTAKES.taken} ${taken.get(port)}.`);
    taken.set(port, flag);
    if (!LOOPBACK.test(host)) ports[name] = port;
    // Metrics on loopback are meant for a proxy in the same pod.
    else if (name !== "metrics") throw new Error(`${flag} ${PORT_MISTAKES.hidden}`);
  }
  return ports;
}

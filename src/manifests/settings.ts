import * as z from "zod";
import { messageOf, UsageError } from "../base/errors.ts";
import { envVar } from "../kinds/schemas/env.ts";
import { DNS_LABEL } from "../object/names.ts";
import { compareQuantities, QUANTITY } from "../object/quantity.ts";
import type { OperatorDefinition } from "../operator/definition.ts";
import { type Flags, parseFlags } from "../operator/flags.ts";
import type { InstallSettings } from "../operator/install-settings.ts";
import { installNames } from "../operator/names.ts";
import { servesWebhooks } from "../webhook/admission/hooks.ts";
import { PORT_MISTAKES, type Ports, portsOf } from "./ports.ts";

/** Each replaces the operator's own setting, but for `args`, which come after its own. */
export interface InstallOptions extends InstallSettings {
  /** Where the operator runs, if not in `NAME-system`. */
  readonly namespace?: string;
}

const namespaceName = z.string().regex(DNS_LABEL, {
  error: ({ input }) => `${JSON.stringify(input)} is not a namespace's name.`,
});
const amounts = z.record(z.string(), z.string().regex(QUANTITY, "Write a quantity, such as 500m or 256Mi."));
const labels = z.record(z.string().regex(/^[a-zA-Z_]\w*$/), z.string()).optional();
const alertRule = z.strictObject({
  alert: z.string().regex(/^[a-zA-Z_][\w:]*$/, "Write one word, such as BackupIsLate."),
  expr: z.string().regex(/\S/, "Write a PromQL expression."),
  for: z
    .string()
    .regex(/^(?=.)(\d+y)?(\d+w)?(\d+d)?(\d+h)?(\d+m)?(\d+s)?$/, "Write a duration, such as 15m or 1h30m.")
    .optional(),
  labels,
  annotations: labels,
});
const schema = z.strictObject({
  namespace: namespaceName,
  image: z
    .string()
    .regex(/^\S+$/, "Write an image, such as registry.example.com/name:v1.")
    .default("controller:latest"),
  imagePullPolicy: z.enum(["Always", "IfNotPresent", "Never"]).optional(),
  namespaces: z.array(namespaceName).default([]),
  replicas: z.int().min(0).default(2),
  args: z.array(z.string()),
  env: z.array(envVar()).default([]),
  resources: z.strictObject({ requests: amounts.default({}), limits: amounts.default({}) }).prefault({}),
  serviceMonitor: z.boolean().default(false),
  alerts: z.boolean().default(false),
  ownAlerts: z.array(alertRule).default([]),
  dashboard: z.boolean().default(false),
  networkPolicy: z.boolean().default(false),
  certManager: z.boolean().default(false),
  aggregateRoles: z.boolean().default(false),
});

/** What the operator will make of `args`. */
interface Effect {
  readonly flags: Flags;
  readonly ports: Ports;
  readonly metricsSecure: boolean;
}

/** An install's settings, checked and with their defaults. */
export type Settings = Readonly<z.output<typeof schema>> & Effect;

export function settingsFor(operator: OperatorDefinition, options: InstallOptions = {}): Settings {
  const { data, error } = schema.safeParse({
    namespace: installNames(operator.name).namespace,
    ...operator.install,
    ...Object.fromEntries(Object.entries(options).filter(([, value]) => value !== undefined)),
    args: [...(operator.install?.args ?? []), ...(options.args ?? [])],
  });
  if (error) throw new UsageError(error.issues.map(({ path, message }) => about(path.join("."), message)).join("\n"));
  const { flags, ports, metricsSecure } = effectOf(operator, data.args);
  if (flags.namespace.length > 0)
    throw new UsageError(about("args", "Set `namespaces` in place of --namespace, so that the roles match."));
  if (data.args.some((arg) => arg.startsWith("--enable-webhooks")) && !flags.enableWebhooks && servesWebhooks(operator))
    throw new UsageError(about("args", PORT_MISTAKES.unserved));
  if (data.serviceMonitor && !ports.metrics) throw new UsageError(about("serviceMonitor", PORT_MISTAKES.unscraped));
  if (data.alerts && !data.serviceMonitor) throw new UsageError(about("alerts", PORT_MISTAKES.unwatched));
  if (flags.metricsCertDir !== undefined && flags.metricsBindAddress && !metricsSecure)
    throw new UsageError(about("args", PORT_MISTAKES.unencrypted));
  const namespaces = [...new Set(data.namespaces)].sort();
  return { ...data, flags, ports, metricsSecure, namespaces, resources: withDefaults(data.resources) };
}

function about(setting: string, problem: string): string {
  return `${setting ? `install.${setting}` : "install"}: ${problem}`;
}

export function effectOf(operator: OperatorDefinition, args: readonly string[]): Effect {
  try {
    // A required flag may be left for an overlay or for Helm's values to give.
    const flags = parseFlags(operator.name, operator.flags && z.object(operator.flags.shape).partial(), args);
    const ports = portsOf(flags, servesWebhooks(operator));
    // A proxy in the same pod, which reads the metrics on loopback, does the checking itself.
    const metricsSecure = Boolean(flags.metricsBindAddress && (flags.metricsSecure ?? ports.metrics));
    return { flags, ports, metricsSecure };
  } catch (error) {
    throw new UsageError(about("args", messageOf(error)));
  }
}

/** The request covers the benchmark's peak at 1,000 resources, and the limit twice that at 10,000: docs/reference/performance.md. */
function withDefaults(given: Settings["resources"]): Settings["resources"] {
  const limits: Record<string, string> = { memory: "512Mi", ...given.limits };
  const requests: Record<string, string> = { cpu: "50m", memory: "128Mi", ...given.requests };
  for (const [name, request] of Object.entries(requests)) {
    const limit = limits[name];
    if (limit && compareQuantities(request, limit) > 0)
      throw new UsageError(
        about("resources", `The ${name} request, ${request}, is above its limit, ${limit}. Set both.`),
      );
  }
  return { requests, limits };
}

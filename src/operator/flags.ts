import { Command, InvalidArgumentError, Option } from "commander";
import * as z from "zod";
import { milliseconds } from "../base/duration.ts";
import { messageOf, UsageError } from "../base/errors.ts";
import { LOG_LEVELS, type LogLevel } from "../base/logger.ts";
import { DNS_LABEL } from "../object/names.ts";
import { type Requirement, requirementsOf } from "../object/selector.ts";
import { WEBHOOK_CERT_DIR } from "../webhook/configurations.ts";
import { parseClusterDomain } from "./cluster-domain.ts";

export interface Address {
  /** Undefined for every interface. */
  readonly host: string | undefined;
  readonly port: number;
}

/** Every operator's flags. Times are in milliseconds, and an address of `false` is turned off. */
export interface Flags {
  readonly kubeconfig?: string;
  readonly context?: string;
  readonly namespace: readonly string[];
  readonly operatorNamespace?: string;
  readonly clusterDomain?: string;
  readonly watchLabelSelector: readonly Requirement[];
  readonly metricsBindAddress: Address | false;
  /** Undefined if it is not given: a process then serves plain HTTP, and an install turns it on. */
  readonly metricsSecure?: boolean;
  readonly metricsCertDir?: string;
  readonly healthProbeBindAddress: Address | false;
  readonly maxConcurrentReconciles: number;
  readonly kubeApiQps: number;
  readonly gracefulShutdownTimeout: number;
  readonly leaderElect: boolean;
  readonly leaderElectionNamespace?: string;
  readonly leaderElectionId?: string;
  readonly leaderElectLeaseDuration: number;
  readonly leaderElectRenewDeadline: number;
  readonly leaderElectRetryPeriod: number;
  readonly enableWebhooks: boolean;
  readonly webhookUrl?: Address & { readonly origin: string };
  readonly webhookBindAddress?: Address;
  readonly webhookCertDir?: string;
  readonly webhookCertValidity: number;
  readonly logLevel: LogLevel;
  readonly logFormat?: "json" | "text";
  /** The operator's own. */
  readonly own: unknown;
}

/** Throws a `UsageError` on a bad flag, and commander's own error, with exit code 0, after `--help`. */
export function parseFlags(name: string, ownFlags: z.ZodObject | undefined, args: readonly string[]): Flags {
  const command = new Command(name).description("A Kubernetes operator.").configureOutput({ writeErr: () => {} });
  command.exitOverride((error) => {
    throw error.exitCode === 0 ? error : new UsageError(`${error.message.replace(/^error: /, "")}\nSee --help.`);
  });
  for (const option of standardOptions()) command.addOption(option);
  const own = ownFlags ? ownOptions(ownFlags) : new Map<string, Option>();
  for (const option of own.values()) command.addOption(option);
  const values = command.parse(args, { from: "user" }).opts();
  const given = Object.fromEntries([...own].map(([key, option]) => [key, values[option.attributeName()]]));
  const parsed = ownFlags?.safeParse(given);
  const issue = parsed?.error?.issues[0];
  if (issue) throw new UsageError(`${own.get(String(issue.path[0]))?.long ?? "Flags"}: ${issue.message}`);
  const flags = { ...values, own: parsed?.data ?? {} } as Flags;
  if (
    !(
      flags.leaderElectLeaseDuration > flags.leaderElectRenewDeadline &&
      flags.leaderElectRenewDeadline > flags.leaderElectRetryPeriod
    )
  ) {
    throw new UsageError(
      "The lease duration must be longer than the renew deadline, and that longer than the retry period.",
    );
  }
  return flags;
}

export function standardOptions(): Option[] {
  return [
    flag("--kubeconfig <file>", "else KUBECONFIG, the pod's service account, ~/.kube/config", String),
    flag("--context <name>", "the kubeconfig's context", String),
    new Option("--namespace <name>", "watch only this namespace; repeatable")
      .argParser(addNamespaces)
      .default([], "all"),
    flag("--operator-namespace <name>", "holds its Lease and Secrets; the pod's, else NAME-system", String),
    flag("--cluster-domain <domain>", "ends Services' DNS names; the pod's, else cluster.local", parseClusterDomain),
    flag("--watch-label-selector <selector>", "reconcile only the resources that match: a shard", requirementsOf, ""),
    flag("--metrics-bind-address <address>", "serves /metrics; 0 turns it off", address, ":8080"),
    toggle("--metrics-secure", "serve /metrics over TLS, to those whom RBAC allows"),
    flag("--metrics-cert-dir <folder>", "holds tls.crt and tls.key for --metrics-secure; else self-signed", String),
    flag("--health-probe-bind-address <address>", "serves /healthz and /readyz; 0 turns it off", address, ":8081"),
    flag("--max-concurrent-reconciles <count>", "for each controller", count, "16"),
    flag("--kube-api-qps <rate>", "requests a second; 0 is no limit", number, "0"),
    flag(
      "--graceful-shutdown-timeout <duration>",
      "how long running reconciles may take after SIGTERM",
      milliseconds,
      "20s",
    ),
    toggle("--leader-elect", "let only one replica reconcile at a time").default(false),
    flag("--leader-election-namespace <name>", "of the Lease; the operator's own by default", String),
    flag("--leader-election-id <name>", "of the Lease; the operator's name, and its shard, by default", String),
    flag("--leader-elect-lease-duration <duration>", "how long a standby waits for a silent leader", period, "15s"),
    flag("--leader-elect-renew-deadline <duration>", "how long a leader works without a renewal", period, "10s"),
    flag("--leader-elect-retry-period <duration>", "between renewals", period, "2s"),
    toggle("--enable-webhooks", "serve admission and conversion webhooks").env("ENABLE_WEBHOOKS").default(true),
    flag(
      "--webhook-url <url>",
      "outside a cluster: listen at https://127.0.0.1:PORT, and register the webhooks there",
      webhookUrl,
    ),
    flag("--webhook-bind-address <address>", "serves webhooks; that of --webhook-url, else :9443", webhookAddress),
    flag("--webhook-cert-dir <folder>", `holds tls.crt and tls.key; ${WEBHOOK_CERT_DIR} if they are there`, String),
    flag(
      "--webhook-cert-validity <duration>",
      "of a self-managed certificate, which is replaced half-way",
      validity,
      "365d",
    ),
    new Option("--log-level <level>", "the least that is logged").choices(LOG_LEVELS).default("info"),
    new Option("--log-format <format>", "text on a terminal, else json").choices(["json", "text"]),
  ];
}

function ownOptions(schema: z.ZodObject): Map<string, Option> {
  const { properties = {} } = z.toJSONSchema(schema, { io: "input", unrepresentable: "any" });
  const options = Object.entries(properties as Record<string, z.core.JSONSchema.JSONSchema>).map(([key, field]) => {
    const name = `--${key.replace(/(?<=[a-z0-9])[A-Z]/g, "-$&").toLowerCase()}`;
    const help = [field.description, field.default !== undefined && `(default: ${JSON.stringify(field.default)})`];
    const description = help.filter(Boolean).join(" ");
    const parserFor = (type: unknown): ((text: string) => unknown) =>
      type === "number" || type === "integer" ? number : String;
    if (field.type === "boolean") return [key, toggle(name, description)] as const;
    if (field.type !== "array") return [key, flag(`${name} <value>`, description, parserFor(field.type))] as const;
    const parse = parserFor((field.items as { type?: string } | undefined)?.type);
    return [
      key,
      flag<unknown[]>(`${name} <value>`, description, (text, earlier = []) => [...earlier, ...listed(text).map(parse)]),
    ] as const;
  });
  return new Map(options);
}

function flag<T>(name: string, help: string, parse: (text: string, earlier?: T) => T, fallback?: string): Option {
  const option = new Option(name, help).argParser((text, earlier?: T) => {
    try {
      return parse(text, earlier);
    } catch (error) {
      throw new InvalidArgumentError(messageOf(error));
    }
  });
  return fallback === undefined ? option : option.default(parse(fallback), fallback || "none");
}

/** Bare, or with `=true` or `=false`, as Go programs take them. */
function toggle(name: string, help: string): Option {
  const word = z.stringbool({ error: "Write true or false." });
  return flag(`${name} [true|false]`, help, (text) => checked(word, text)).preset("true");
}

function checked<T>(schema: z.ZodType<T>, value: unknown): T {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  throw new InvalidArgumentError(result.error.issues[0]?.message ?? "");
}

function listed(text: string): string[] {
  return text
    .split(",")
    .map((item) => item.trim())
    .filter(Boolean);
}

function addNamespaces(text: string, earlier: readonly string[]): string[] {
  const name = z.string().regex(DNS_LABEL, "That is not a namespace's name.");
  // An empty value, as from an unset variable, must not widen the operator to every namespace.
  const names = checked(z.array(name).min(1, "Name a namespace, or leave the flag out."), listed(text));
  return [...new Set([...earlier, ...names])];
}

function number(text: string): number {
  return checked(z.number("Write a number."), text.trim() === "" ? Number.NaN : Number(text));
}

function count(text: string): number {
  return checked(z.int("Write a whole number.").min(1, "Write 1 or more."), number(text));
}

function period(text: string): number {
  return checked(z.number().positive("It must be longer than zero."), milliseconds(text));
}

function validity(text: string): number {
  return checked(z.number().min(5000, "It must be 5s or longer."), milliseconds(text));
}

function webhookUrl(text: string): Flags["webhookUrl"] {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url?.protocol !== "https:" || url.href !== `${url.origin}/` || url.port === "0")
    throw new Error("Write https://HOST:PORT, with nothing after it.");
  return { origin: url.origin, host: url.hostname.replace(/^\[|\]$/g, ""), port: Number(url.port || 443) };
}

function webhookAddress(text: string): Address {
  const parsed = address(text);
  if (!parsed) throw new Error("To turn webhooks off, use --enable-webhooks=false.");
  return parsed;
}

function address(text: string): Address | false {
  if (text === "0") return false;
  const [, host, port] = /^\[?(.*?)\]?:(\d{1,5})$/.exec(text) ?? [];
  if (port === undefined || Number(port) > 65535) throw new Error("Write :PORT, HOST:PORT, or 0 for none.");
  return { host: host || undefined, port: Number(port) };
}

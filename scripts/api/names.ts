// The promises that are not TypeScript: flags, commands, metrics, and the keys that are written to clusters.
import { readdirSync, readFileSync } from "node:fs";
import type { Command, Option } from "commander";
import { Registry } from "prom-client";
import { silentLogger } from "../../src/base/logger.ts";
import { createProgram } from "../../src/cli/program.ts";
import { controllerMetrics } from "../../src/controller/loop/metrics.ts";
import { standardOptions } from "../../src/operator/flags.ts";
import { resourcesMetric } from "../../src/operator/metrics/resources.ts";
import {
  certificateMetrics,
  leadershipMetric,
  reconcilingMetric,
  requestMetrics,
} from "../../src/operator/process-metrics.ts";
import { WebhookServer } from "../../src/webhook/server.ts";

export function operatorFlags(): string[] {
  return standardOptions().map(describeOption);
}

export function commands(command: Command = createProgram(), parents = ""): string[] {
  const path = parents + command.name();
  const args = command.registeredArguments.map((arg) => {
    const name = arg.name() + (arg.variadic ? "..." : "");
    return arg.required ? `<${name}>` : `[${name}]`;
  });
  return [
    [path, ...args].join(" "),
    ...command.options.map((option) => `  ${describeOption(option)}`),
    ...command.commands.flatMap((child) => commands(child, `${path} `)),
  ];
}

export function metrics(): string[] {
  const registry = new Registry();
  controllerMetrics(registry);
  requestMetrics(registry);
  leadershipMetric(registry, "", () => false);
  reconcilingMetric(registry, "", () => false);
  certificateMetrics(registry, () => ({}));
  resourcesMetric(registry, "", []);
  new WebhookServer(new Map(), registry, silentLogger);
  const all = registry.getMetricsAsArray() as unknown as { name: string; type: string; labelNames: string[] }[];
  return all.map(({ name, type, labelNames }) => `${name} {${labelNames.join(", ")}} ${type}`).sort();
}

/** The labels, annotations and finalizers in our domain. A key that ends in `/` has a variable rest. */
export function storedKeys(): string[] {
  const keys = ["controller", "operator", "webhook", "manifests", "cli"]
    .flatMap((folder) => readdirSync(`src/${folder}`, { recursive: true }).map((file) => `src/${folder}/${file}`))
    .filter((file) => /(?<!\.test)\.ts$/.test(file))
    .flatMap((file) => readFileSync(file, "utf8").match(/[a-z.]*trimtab\.dev\/[a-z-]*/g) ?? [])
    .filter((name) => name !== "trimtab.dev/");
  return [...new Set(keys)].sort();
}

function describeOption({
  flags,
  mandatory,
  argChoices,
  envVar,
  defaultValue,
  defaultValueDescription,
}: Option): string {
  const fallback = defaultValueDescription ?? defaultValue;
  return [
    flags,
    mandatory && "required",
    argChoices && `one of ${argChoices.join(" ")}`,
    envVar && `or ${envVar}`,
    fallback !== undefined && `default ${fallback}`,
  ]
    .filter(Boolean)
    .join(", ");
}

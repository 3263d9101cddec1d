// The alerts of every operator. They select by job alone, because kustomize can move an install to another namespace
// and would not follow that inside an expression.
import type { OperatorDefinition } from "../../operator/definition.ts";
import type { AlertRule } from "../../operator/install-settings.ts";
import { installNames } from "../../operator/names.ts";
import { defineKind } from "../../resource/define-kind.ts";
import { type Manifest, managerLabelsOf, manifest } from "../manifest.ts";
import type { Settings } from "../settings.ts";
import { metricsServiceName } from "./scraping.ts";

const PrometheusRule = defineKind({ group: "monitoring.coreos.com", version: "v1", kind: "PrometheusRule" });

export function alertsFor(operator: OperatorDefinition, { namespace, ownAlerts }: Settings): Manifest {
  const { name } = operator;
  const own = ownAlerts.length > 0 ? [{ name: `${name}.own`, rules: ownAlerts }] : [];
  return manifest(PrometheusRule, {
    metadata: { name: `${installNames(name).manager}-alerts`, namespace, labels: managerLabelsOf(operator) },
    spec: { groups: [{ name, rules: standardAlerts(name, `job="${metricsServiceName(operator)}"`) }, ...own] },
  });
}

function standardAlerts(name: string, job: string): AlertRule[] {
  const rate = (metric: string): string => `sum by (namespace, job, controller) (rate(${metric}{${job}}[10m]))`;
  // Every replica reports the same resources.
  const inState = (state: string): string =>
    `max by (namespace, job, group, kind, shard) (trimtab_resources{${job}, state="${state}"}) > 0`;
  const depth = `workqueue_depth{${job}}`;
  const reconciling = `trimtab_reconciling{${job}}`;
  const notAfter = `trimtab_certificate_not_after_timestamp_seconds{${job}}`;
  const notBefore = `trimtab_certificate_not_before_timestamp_seconds{${job}}`;
  const warning = { severity: "warning" };
  return [
    {
      alert: "OperatorReconcilesFailing",
      // A stall counts as an error too, and has an alert of its own.
      expr: lines(
        `(${rate("controller_runtime_reconcile_errors_total")}`,
        `  - ${rate("controller_runtime_terminal_reconcile_errors_total")})`,
        `/ ${rate("controller_runtime_reconcile_total")} > 0.1`,
      ),
      for: "15m",
      labels: warning,
      annotations: {
        summary: `${name}: {{ $value | humanizePercentage }} of the reconciles of {{ $labels.controller }} fail.`,
        description: "The operator's log has each error. Run `trimtab doctor` to look for a common cause.",
      },
    },
    {
      alert: "OperatorResourcesFailing",
      expr: inState("failing"),
      for: "30m",
      labels: warning,
      annotations: {
        summary: `${name}: {{ $value }} of the kind {{ $labels.kind }} cannot be reconciled.`,
        description: "Run `trimtab doctor` to list them. The Ready condition of each has its error.",
      },
    },
    {
      alert: "OperatorResourcesStalled",
      expr: inState("stalled"),
      for: "1h",
      labels: warning,
      annotations: {
        summary: `${name}: {{ $value }} of the kind {{ $labels.kind }} stalled, and will not be retried.`,
        description: "Run `trimtab doctor` to list them. The Stalled condition of each says what to change.",
      },
    },
    {
      alert: "OperatorResourcesPaused",
      expr: inState("paused"),
      for: "24h",
      labels: warning,
      annotations: {
        summary: `${name}: {{ $value }} of the kind {{ $labels.kind }} paused, and may have been forgotten.`,
        description: "Nothing repairs a paused resource. Run `trimtab doctor` to list them, and then `trimtab resume`.",
      },
    },
    {
      alert: "OperatorQueueGrowing",
      // A queue holds each resource once, so one that is full stops growing. That must not end the alert.
      expr: lines(
        "max by (namespace, job, controller) (",
        `  ${depth}`,
        `  and min_over_time(${depth}[15m]) > 0`,
        `  and avg_over_time(${depth}[5m]) >= 0.9 * avg_over_time(${depth}[5m] offset 10m)`,
        ")",
      ),
      for: "5m",
      labels: warning,
      annotations: {
        summary: `${name}: the queue of {{ $labels.controller }} holds {{ $value }}, and does not drain.`,
        description: "Look for slow reconciles. Raise --max-concurrent-reconciles or --kube-api-qps, or add a shard.",
      },
    },
    {
      alert: "OperatorHasNoLeader",
      // A shard whose pods are gone is known only from the last hour. `absent` covers the whole operator for good.
      expr: lines(
        `(count by (job, shard) (count_over_time(${reconciling}[1h]))`,
        `  unless on (job, shard) ${reconciling} == 1)`,
        `or absent(${reconciling})`,
      ),
      for: "5m",
      labels: { severity: "critical" },
      annotations: {
        summary: `${name}: no replica reconciles{{ with $labels.shard }} the shard {{ . }}{{ end }}.`,
        description: "Its pods are gone, cannot start or take the Lease, or cannot be scraped. Run `trimtab doctor`.",
      },
    },
    {
      alert: "OperatorFightsOverChild",
      expr: `${rate("trimtab_field_conflicts_total")} > 0`,
      for: "15m",
      labels: warning,
      annotations: {
        summary: `${name}: something keeps undoing what {{ $labels.controller }} writes.`,
        description:
          "`kubectl get events -A --field-selector reason=FieldConflict` names the field and the other writer.",
      },
    },
    {
      alert: "OperatorCertificateExpiring",
      // A certificate that lives for a day is not in trouble with a day left.
      expr: lines(
        "min by (namespace, job, server) (",
        `  ${notAfter} - time()`,
        `  < clamp_max((${notAfter} - ${notBefore}) / 10, 14 * 86400)`,
        ")",
      ),
      for: "5m",
      labels: warning,
      annotations: {
        summary: `${name}: the {{ $labels.server }} certificate has {{ $value | humanizeDuration }} left.`,
        description: "It should have been renewed by now. Read the operator's log, or look at whatever issues it.",
      },
    },
  ];
}

function lines(...parts: string[]): string {
  return parts.join("\n");
}

// The Grafana dashboard of every operator.
import { ConfigMap } from "../../kinds/core.ts";
import { shortenName } from "../../object/names.ts";
import type { OperatorDefinition } from "../../operator/definition.ts";
import { labelsOf, type Manifest, manifest } from "../manifest.ts";
import type { Settings } from "../settings.ts";
import { metricsServiceName } from "./scraping.ts";

/** A title, a unit, and a query for each legend. */
type Panel = readonly [title: string, unit: string, queries: Readonly<Record<string, string>>];

const COLUMNS = 3;
const [WIDTH, HEIGHT] = [24 / COLUMNS, 8];
// biome-ignore lint/suspicious/noTemplateCurlyInString: a variable of Grafana's
const DATASOURCE = { type: "prometheus", uid: "${datasource}" };

/** Grafana's sidecar loads a ConfigMap that has this label. */
export function dashboardFor(operator: OperatorDefinition, { namespace }: Settings): Manifest {
  const labels = { ...labelsOf(operator), grafana_dashboard: "1" };
  return manifest(ConfigMap, {
    metadata: { name: `${operator.name}-dashboard`, namespace, labels },
    data: { [`${operator.name}.json`]: dashboardFile(operator) },
  });
}

export function dashboardFile(operator: OperatorDefinition): string {
  const job = metricsServiceName(operator);
  const dashboard = {
    // Grafana takes no longer one.
    uid: shortenName(`trimtab-${operator.name}`, 40),
    title: operator.name,
    tags: ["kubernetes", "operator"],
    schemaVersion: 39,
    time: { from: "now-6h", to: "now" },
    refresh: "1m",
    graphTooltip: 1,
    templating: {
      list: [
        { name: "datasource", label: "Data source", type: "datasource", query: "prometheus" },
        { name: "job", label: "Job", type: "textbox", query: job, current: { text: job, value: job } },
      ],
    },
    panels: panels().map(([title, unit, queries], index) => ({
      id: index + 1,
      type: "timeseries",
      title,
      datasource: DATASOURCE,
      gridPos: { x: (index % COLUMNS) * WIDTH, y: Math.floor(index / COLUMNS) * HEIGHT, w: WIDTH, h: HEIGHT },
      fieldConfig: { defaults: { unit, min: 0 }, overrides: [] },
      targets: Object.entries(queries).map(([legendFormat, expr], at) => ({ refId: "ABCD"[at], legendFormat, expr })),
    })),
  };
  return `${JSON.stringify(dashboard, null, 2)}\n`;
}

function panels(): Panel[] {
  const of = (metric: string, more = ""): string => `${metric}{job="$job"${more}}`;
  const rate = (by: string, metric: string): string => `sum by (${by}) (rate(${of(metric)}[$__rate_interval]))`;
  const quantiles = (by: string, metric: string): Panel[2] => ({
    [`{{${by}}} p50`]: `histogram_quantile(0.5, ${rate(`${by}, le`, `${metric}_bucket`)})`,
    [`{{${by}}} p99`]: `histogram_quantile(0.99, ${rate(`${by}, le`, `${metric}_bucket`)})`,
  });
  // Each replica of a shard reports the same resources.
  const resources = (states: string): Panel[2] => ({
    "{{kind}} {{state}}": `sum by (kind, state) (max by (group, kind, state, shard) (${of("trimtab_resources", states)}))`,
  });
  return [
    ["Resources", "short", resources("")],
    ["Resources that need attention", "short", resources(', state=~"failing|stalled|paused"')],
    ["Replicas that reconcile", "short", { "leading {{shard}}": `sum by (shard) (${of("trimtab_reconciling")})` }],
    [
      "Reconciles",
      "ops",
      { "{{controller}} {{result}}": rate("controller, result", "controller_runtime_reconcile_total") },
    ],
    ["Time per reconcile", "s", quantiles("controller", "controller_runtime_reconcile_time_seconds")],
    ["Fights over children", "ops", { "{{controller}}": rate("controller", "trimtab_field_conflicts_total") }],
    ["Queue length", "short", { "{{controller}}": `sum by (controller) (${of("workqueue_depth")})` }],
    ["Time in the queue", "s", quantiles("controller", "workqueue_queue_duration_seconds")],
    [
      "Workers in use",
      "percentunit",
      {
        "{{controller}}": `max by (controller) (${of("controller_runtime_active_workers")} / ${of("controller_runtime_max_concurrent_reconciles")})`,
      },
    ],
    ["API requests", "reqps", { "{{method}} {{code}}": rate("method, code", "rest_client_requests_total") }],
    ["Time per API request", "s", quantiles("verb", "rest_client_request_duration_seconds")],
    [
      "Time left on certificates",
      "s",
      { "{{server}}": `min by (server) (${of("trimtab_certificate_not_after_timestamp_seconds")}) - time()` },
    ],
    ["CPU", "percentunit", { "{{pod}}": rate("pod", "process_cpu_seconds_total") }],
    ["Memory", "bytes", { "{{pod}}": of("process_resident_memory_bytes") }],
    ["Event-loop lag, p99", "s", { "{{pod}}": of("nodejs_eventloop_lag_p99_seconds") }],
    [
      "Webhook requests",
      "reqps",
      { "{{webhook}} {{code}}": rate("webhook, code", "controller_runtime_webhook_requests_total") },
    ],
    ["Time per webhook request", "s", quantiles("webhook", "controller_runtime_webhook_latency_seconds")],
  ];
}

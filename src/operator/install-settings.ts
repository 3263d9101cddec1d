import type { IEnvVar } from "kubernetes-models/v1/EnvVar";
import type { DeepReadonly } from "../base/json.ts";

type Amounts = Readonly<Record<string, string>>;

/** An alerting rule, as Prometheus takes it. */
export interface AlertRule {
  readonly alert: string;
  readonly expr: string;
  /** How long `expr` must hold before the alert fires, such as `15m`. */
  readonly for?: string;
  readonly labels?: Readonly<Record<string, string>>;
  readonly annotations?: Readonly<Record<string, string>>;
}

/** What `trimtab manifests` and `trimtab deploy` make of an operator. The running process reads none of it. */
export interface InstallSettings {
  /** The default, `controller:latest`, is a placeholder to replace when deploying. */
  readonly image?: string;
  readonly imagePullPolicy?: "Always" | "IfNotPresent" | "Never";
  /** Watch only these namespaces, with a Role in each. The default is all. */
  readonly namespaces?: readonly string[];
  /** Two by default: a leader and a standby. */
  readonly replicas?: number;
  /** More flags for the operator, such as `--log-level=debug`. */
  readonly args?: readonly string[];
  /** Environment variables, such as a token from a Secret in the operator's namespace. */
  readonly env?: readonly DeepReadonly<IEnvVar>[];
  /** Merged over the defaults: requests of 50m and 128Mi, and a limit of 512Mi. Node's heap follows the limit. */
  readonly resources?: { readonly requests?: Amounts; readonly limits?: Amounts };
  /** Adds a ServiceMonitor, which needs the Prometheus Operator. */
  readonly serviceMonitor?: boolean;
  /** Adds a PrometheusRule with the alerts that suit every operator. It needs `serviceMonitor`. */
  readonly alerts?: boolean;
  /** More alerts for that PrometheusRule, on this operator's own metrics. */
  readonly ownAlerts?: readonly AlertRule[];
  /** Adds a Grafana dashboard, as a ConfigMap and as a file to import. */
  readonly dashboard?: boolean;
  /** Adds a NetworkPolicy that admits only webhook calls, and scrapes from namespaces labelled `metrics: enabled`. */
  readonly networkPolicy?: boolean;
  /** Has cert-manager issue the certificates of the webhooks and the metrics, in place of the operator itself. */
  readonly certManager?: boolean;
  /** Lets Kubernetes' `view`, `edit` and `admin` roles cover this operator's namespaced resources. */
  readonly aggregateRoles?: boolean;
}

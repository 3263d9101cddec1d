/** An install's names, as Kubebuilder has them. */
export function installNames(operator: string): Readonly<Record<"namespace" | "manager" | "metricsReader", string>> {
  return {
    namespace: `${operator}-system`,
    manager: `${operator}-controller-manager`,
    metricsReader: `${operator}-metrics-reader`,
  };
}

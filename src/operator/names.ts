/** An install's names, as Kubebuilder has them. */
export function installNames(operator: string): { readonly namespace: string; readonly manager: string } {
  return { namespace: `${operator}-system`, manager: `${operator}-controller-manager` };
}

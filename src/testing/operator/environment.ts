const isOfTelemetry = (name: string): boolean => name.startsWith("OTEL_");

/**
 * The environment of an operator under test: this process's, with `given` on top. The shell's `OTEL_*` variables are
 * left out, since they lead to somebody's real collector. It exports only if `given` says so.
 */
export function environmentWith(given: NodeJS.ProcessEnv = {}): NodeJS.ProcessEnv {
  const inherited = Object.fromEntries(Object.entries(process.env).filter(([name]) => !isOfTelemetry(name)));
  // Other SDKs export to localhost by default, and Go's does not know the first of these.
  const off = { OTEL_SDK_DISABLED: "true", OTEL_TRACES_EXPORTER: "none" };
  return { ...inherited, ...(!Object.keys(given).some(isOfTelemetry) && off), ...given };
}

// The chart's `_helpers.tpl`: what Helm must work out from the values, as `settings.ts` does from the settings.
import { WEBHOOK_CERT_DIR } from "../webhook/configurations.ts";
import { HEAP_SHARE } from "./manager.ts";
import { LOOPBACK, PORT_FLAGS, PORT_MISTAKES, type Ports } from "./ports.ts";

/** What a flag takes for false. */
const NO = "(?i)^(false|0|no?|off|disabled)$";

/** `defaults` are the ports of an operator that is given no flags. */
export function helpersFile(name: string, defaults: Ports): string {
  return [
    imageHelper(name),
    envHelper(name),
    flagsHelper(name, defaults),
    portsHelpers(name, defaults),
    secureHelper(name),
  ].join("");
}

function imageHelper(name: string): string {
  return `
{{- /* A whole number from --set is exact. Any other may have been 1.0, 0123 or 12e4 when it was typed. */}}
{{- define "${name}.image" }}
{{- $tag := .Values.image.tag }}
{{- if kindIs "float64" $tag }}
{{- fail (printf "image.tag is the number %s, which may not be what was typed. Quote it in a values file, or pass --set-string image.tag=TAG." (toJson $tag)) }}
{{- end }}
{{- .Values.image.repository }}
{{- if or $tag (kindIs "int64" $tag) }}:{{ $tag }}{{ end }}
{{- with .Values.image.digest }}@{{ . }}{{ end }}
{{- end }}
`;
}

function envHelper(name: string): string {
  return `
{{- /* The environment, with a heap size that follows the memory limit. */}}
{{- define "${name}.env" }}
{{- $env := .Values.env | default list }}
{{- $limit := dig "limits" "memory" "" (.Values.resources | default dict) | default "" | toString }}
{{- range $env }}{{ if eq .name "NODE_OPTIONS" }}{{ $limit = "" }}{{ end }}{{ end }}
{{- if $limit }}
{{- $unit := regexFind "[A-Za-z]*$" $limit }}
{{- $units := dict "" 1 "k" 1e3 "M" 1e6 "G" 1e9 "T" 1e12 "Ki" 1024 "Mi" 1048576 "Gi" 1073741824 "Ti" 1099511627776 }}
{{- $size := required (printf "resources.limits.memory: write %s in a unit such as Mi or Gi" $limit) (get $units $unit) }}
{{- $heap := divf (mulf (trimSuffix $unit $limit) $size ${HEAP_SHARE}) 1048576 | floor | int }}
{{- $env = prepend $env (dict "name" "NODE_OPTIONS" "value" (printf "--max-old-space-size=%d" $heap)) }}
{{- end }}
{{- toJson $env }}
{{- end }}
`;
}

function flagsHelper(name: string, defaults: Ports): string {
  const addresses = Object.entries(defaults).map(([port, number]) => `"${flagOf(port)}" ":${number}"`);
  return `
{{- /* The last value that args gives each flag, after "=" or as the next item. */}}
{{- define "${name}.flags" }}
{{- $flags := dict ${addresses.join(" ")} "--webhook-cert-dir" "${WEBHOOK_CERT_DIR}" }}
{{- $flag := "" }}
{{- range $value := .Values.args }}
{{- if hasPrefix "--" $value }}
{{- $flag = regexFind "^[^=]*" $value }}
{{- $value = trimPrefix $flag $value | trimPrefix "=" }}
{{- end }}
{{- $_ := set $flags $flag $value }}
{{- end }}
{{- toJson $flags }}
{{- end }}
`;
}

function portsHelpers(name: string, defaults: Ports): string {
  const names = Object.keys(defaults);
  const webhookChecks = `
{{- if hasKey $flags "--webhook-url" }}{{ fail "args: ${PORT_MISTAKES.url}" }}{{ end }}
{{- if regexMatch "${NO}" (get $flags "--enable-webhooks") }}{{ fail "args: ${PORT_MISTAKES.unserved}" }}{{ end }}`;
  return `
{{- /* The ports that can be reached from outside the pod, by name. */}}
{{- define "${name}.ports" }}
{{- $flags := include "${name}.flags" . | fromJson }}${defaults.webhook ? webhookChecks : ""}
{{- $ports := dict }}
{{- $taken := dict }}
{{- range $name, $flag := dict ${names.map((port) => `"${port}" "${flagOf(port)}"`).join(" ")} }}
{{- $address := get $flags $flag }}
{{- if or (ne $address "0") (eq $name "webhook") }}
{{- $end := regexFind ":[0-9]{1,5}$" $address }}
{{- $port := trimPrefix ":" $end | atoi }}
{{- if or (eq $port 0) (gt $port 65535) }}{{ fail (printf "args: %s ${PORT_MISTAKES.unfixed}" $flag) }}{{ end }}
{{- with get $taken (toString $port) }}{{ fail (printf "args: %s ${PORT_MISTAKES.taken} %s." $flag .) }}{{ end }}
{{- $_ := set $taken (toString $port) $flag }}
{{- if not (regexMatch ${JSON.stringify(LOOPBACK.source)} (trimSuffix $end $address | trimAll "[]")) }}{{ $_ := set $ports $name $port }}
{{- else if ne $name "metrics" }}{{ fail (printf "args: %s ${PORT_MISTAKES.hidden}" $flag) }}{{ end }}
{{- end }}
{{- end }}
{{- if and (.Values.serviceMonitor).enabled (not $ports.metrics) }}{{ fail "serviceMonitor: ${PORT_MISTAKES.unscraped}" }}{{ end }}
{{- if and (.Values.alerts).enabled (not (.Values.serviceMonitor).enabled) }}{{ fail "alerts: ${PORT_MISTAKES.unwatched}" }}{{ end }}
{{- toJson $ports }}
{{- end }}

{{- define "${name}.containerPorts" }}
{{- $ports := include "${name}.ports" . | fromJson }}
{{- $list := list }}
{{- range $name := list ${names.map((port) => `"${port}"`).join(" ")} }}
{{- with get $ports $name }}{{ $list = append $list (dict "name" $name "containerPort" .) }}{{ end }}
{{- end }}
{{- toJson $list }}
{{- end }}
`;
}

function secureHelper(name: string): string {
  return `
{{- /* Empty unless the metrics are served with --metrics-secure. */}}
{{- define "${name}.metricsSecure" }}
{{- $flags := include "${name}.flags" . | fromJson }}
{{- $secure := (include "${name}.ports" . | fromJson).metrics }}
{{- if hasKey $flags "--metrics-secure" }}{{ $secure = not (regexMatch "${NO}" (get $flags "--metrics-secure")) }}{{ end }}
{{- if ne (get $flags "${PORT_FLAGS.metrics}") "0" }}
{{- if $secure }}true
{{- else if hasKey $flags "--metrics-cert-dir" }}{{ fail "args: ${PORT_MISTAKES.unencrypted}" }}
{{- end }}
{{- end }}
{{- end }}
`;
}

function flagOf(port: string): string {
  return PORT_FLAGS[port as keyof Ports];
}

import { defineController, defineOperator, defineResource, type KubeObject, type Result, watch, z } from "trimtab";
import { dnsLabel } from "trimtab/kinds";
import { DnsApi } from "./dns-api.ts";

export const DnsRecord = defineResource({
  group: "dns.example.com",
  version: "v1",
  kind: "DnsRecord",
  description: "Publishes NAME.NAMESPACE in the DNS service's zone.",
  nameSchema: dnsLabel(),
  spec: z.object({
    address: z.ipv4().describe("Where the name points."),
    ttl: z.int().min(30).max(86_400).default(300).describe("How many seconds a resolver may cache it."),
  }),
  columns: { Address: ".spec.address", Ready: '.status.conditions[?(@.type=="Ready")].status' },
});

/** Not from the spec or status: no edit can strand a record or claim another namespace's, and a crash forgets none. */
function hostOf({ name, namespace }: { name: string; namespace: string }): string {
  return `${name}.${namespace}`;
}

const OWNER = "dns.example.com/owner";

/** The resource's first uid. A restore from a backup changes the uid and drops the status, but keeps annotations. */
function ownerOf({ metadata }: KubeObject): string {
  return metadata.annotations?.[OWNER] ?? metadata.uid;
}

export const dnsRecords = defineController(DnsRecord, {
  writes: [watch(DnsRecord, { only: "patch" })],

  async reconcile(record, ctx, dns: DnsApi): Promise<Result> {
    const { metadata, spec } = record;
    const owner = ownerOf(record);
    await ctx.patch(DnsRecord, record, { metadata: { annotations: { [OWNER]: owner } } });
    ctx.requeueAfter("1m"); // No watch tells of an edit in the service.
    const host = hostOf(metadata);
    const found = await dns.get(host, ctx.signal);
    if (found && found.owner !== owner)
      return ctx.waiting("NameClash", `The record ${host} was not made by this DnsRecord. It is left untouched.`);

    const matches = found?.address === spec.address && found.ttl === spec.ttl;
    if (matches && found.published) return;
    if (!matches) await dns.put(host, { ...spec, owner }, found, ctx.signal);
    ctx.requeueAfter("1s");
    return ctx.waiting("Publishing", `The name servers do not have ${host} yet.`);
  },

  // Declaring this adds a finalizer, so the resource stays until the service has answered.
  async cleanup(record, ctx, dns: DnsApi): Promise<void> {
    const host = hostOf(record.metadata);
    const found = await dns.get(host, ctx.signal);
    if (found?.owner === ownerOf(record)) await dns.delete(host, found, ctx.signal);
  },
});

export default defineOperator({
  name: "dns-record-operator",
  controllers: [dnsRecords],
  flags: z.object({ dnsUrl: z.url().describe("the DNS service") }),
  setup({ flags }): DnsApi {
    // Not a flag, which anyone who lists pods could read. A malformed one would be quoted in fetch's error.
    const token = process.env.DNS_TOKEN?.trim() ?? "";
    if (!/^[!-~]+$/.test(token)) throw new Error("Set DNS_TOKEN to the DNS service's token, on one line.");
    return new DnsApi(flags.dnsUrl, token);
  },
  install: {
    args: ["--dns-url=https://dns.example.com"],
    // The kubelet reads the Secret, so the operator needs no right to any.
    env: [{ name: "DNS_TOKEN", valueFrom: { secretKeyRef: { name: "dns-token", key: "token" } } }],
  },
});

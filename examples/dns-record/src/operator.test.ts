import { inMemory } from "trimtab/testing";
import { expect, onTestFinished, test } from "vitest";
import { startDnsStandIn, TOKEN } from "../test/dns-stand-in.ts";
import { DnsApi } from "./dns-api.ts";
import { DnsRecord, dnsRecords } from "./operator.ts";

const HOST = "www.default";
const theirs = { address: "192.0.2.99", ttl: 60, published: true, version: 99 };

async function given(token = TOKEN) {
  const { url, records, server } = await startDnsStandIn();
  onTestFinished(() => void server.close());
  const dns = new DnsApi(url, token);
  const { client, reconcile } = inMemory(dnsRecords, dns);
  await client.create(DnsRecord, { metadata: { name: "www" }, spec: { address: "192.0.2.10" } });
  return { client, dns, records, run: () => reconcile("www") };
}

test("polls until the record is published, repairs it, and removes it", async () => {
  const { client, records, run } = await given();
  expect((await run()).reason).toBe("Publishing");
  expect((await run()).nextRunInMs).toBeLessThanOrEqual(1000);
  const settled = await run();
  expect(settled.outcome).toBe("done");
  expect(settled.nextRunInMs).toBeLessThanOrEqual(60_000);
  expect(records.get(HOST)).toMatchObject({ address: "192.0.2.10", ttl: 300, version: 1 });

  records.set(HOST, { ...theirs, owner: settled.resource?.metadata.uid });
  await run();
  expect(records.get(HOST)).toMatchObject({ address: "192.0.2.10", ttl: 300 });

  await client.delete(DnsRecord, "www");
  expect((await run()).resource).toBeUndefined();
  expect(records.size).toBe(0);
});

test("a resource that is restored with another uid takes its record back", async () => {
  const { dns, records, run } = await given();
  const { annotations } = (await run()).resource?.metadata ?? {};
  const restored = inMemory(dnsRecords, dns);
  await restored.client.create(DnsRecord, { metadata: { name: "www", annotations }, spec: { address: "192.0.2.11" } });
  expect((await restored.reconcile("www")).reason).toBe("Publishing");
  expect(records.get(HOST)?.address).toBe("192.0.2.11");
});

test("a stranger's record is neither changed nor removed", async () => {
  const { client, records, run } = await given();
  records.set(HOST, theirs);
  expect((await run()).reason).toBe("NameClash");
  await client.delete(DnsRecord, "www");
  expect((await run()).resource).toBeUndefined();
  expect(records.get(HOST)).toEqual(theirs);
});

test("a stranger's record that appears between the read and the write is not overwritten", async () => {
  const { dns, records, run } = await given();
  dns.get = async () => void records.set(HOST, theirs);
  expect((await run()).message).toContain("412");
  expect(records.get(HOST)).toEqual(theirs);
});

test("while the service refuses, the deletion waits and the token stays out of the status", async () => {
  const { client, run } = await given("expired-token");
  await run();
  await client.delete(DnsRecord, "www");
  const { outcome, resource } = await run();
  expect(outcome).toBe("failed");
  expect(JSON.stringify(resource?.status)).toContain("401");
  expect(JSON.stringify(resource)).not.toContain("expired-token");
});

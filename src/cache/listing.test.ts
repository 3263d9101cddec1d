import { expect, test } from "vitest";
import { ConnectionError } from "../client/errors.ts";
import { ConfigMap } from "../kinds/core.ts";
import { listCurrent } from "./listing.ts";

const page = (resourceVersion: string, names: string[], next?: string) => ({
  metadata: { resourceVersion, continue: next },
  items: names.map((name) => ({ metadata: { name } })),
});

async function listed(...replies: object[]) {
  const queries = [];
  const send = async ({ query, keep }) => {
    queries.push(query);
    const reply = replies.shift();
    if (reply instanceof Error) throw reply;
    return { ...reply, items: reply.items.map(keep) };
  };
  const { metadata, items } = await listCurrent({ send }, { verb: "list", kind: ConfigMap });
  return {
    queries,
    version: metadata.resourceVersion,
    names: items.map((item) => `${item.kind} ${item.metadata.name}`),
  };
}

test("a short list takes one request, for the current state", async () => {
  expect(await listed(page("7", ["a"]))).toEqual({ queries: [{ limit: 500 }], version: "7", names: ["ConfigMap a"] });
});

test("a long list comes whole from the server's cache, and is not older than its first page", async () => {
  expect(await listed(page("7", ["a"], "more"), page("9", ["b", "c"]))).toEqual({
    queries: [{ limit: 500 }, { resourceVersion: "7", resourceVersionMatch: "NotOlderThan" }],
    version: "9",
    names: ["ConfigMap b", "ConfigMap c"],
  });
});

test("if that fails, the pages are followed to their end", async () => {
  const replies = [page("7", ["a"], "more"), new ConnectionError("cut"), page("7", ["b"], "last"), page("7", ["c"])];
  expect(await listed(...replies)).toMatchObject({
    version: "7",
    names: ["ConfigMap a", "ConfigMap b", "ConfigMap c"],
  });
});

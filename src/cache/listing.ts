// Reads all the objects of a selection as they are now, in the way that costs the API server least.
//
// Its own cache answers much faster than etcd, but may be behind. So the first page is read as usual, which is all that
// most lists need, and tells the current version. A longer list is then asked of the cache, as not older than that.
import type { ApiRequest, Backend } from "../client/backend.ts";
import { keepTyped, listPages, type Page } from "../client/client.ts";

export async function listCurrent(backend: Backend, request: ApiRequest): Promise<Page> {
  let list: Page | undefined;
  for await (const page of listPages(backend, request)) {
    const whole = !list && page.metadata.continue && (await fromCache(backend, request, page));
    if (whole) return whole;
    list ??= { metadata: page.metadata, items: [] };
    list.items.push(...page.items);
  }
  return list as Page;
}

/** Undefined if the cache cannot catch up, as with an old etcd, or if the reply is too long to arrive in one piece. */
async function fromCache(backend: Backend, request: ApiRequest, first: Page): Promise<Page | undefined> {
  const { resourceVersion } = first.metadata;
  const query = { ...request.query, resourceVersion, resourceVersionMatch: "NotOlderThan" };
  return (backend.send({ ...request, query, keep: keepTyped(request) }) as Promise<Page>).catch(() => undefined);
}

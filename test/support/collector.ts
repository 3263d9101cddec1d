// An OTLP receiver on loopback.
import { createServer, type IncomingHttpHeaders, type ServerResponse } from "node:http";
import { buffer } from "node:stream/consumers";
import { listen } from "./loopback-server.ts";

const valueIn = (value) => {
  if (value.arrayValue) return value.arrayValue.values.map(valueIn);
  return "intValue" in value ? Number(value.intValue) : Object.values(value)[0];
};
const recordOf = (attributes = []) => Object.fromEntries(attributes.map(({ key, value }) => [key, valueIn(value)]));

/** Lasts until the test ends. Assign to `answer` to make it fail or hang. */
export async function startCollector() {
  const posts: { path?: string; headers: IncomingHttpHeaders; body: Buffer }[] = [];
  const server = createServer(async (request, response) => {
    posts.push({ path: request.url, headers: request.headers, body: await buffer(request) });
    collector.answer(response);
  });
  const { port } = await listen(server);
  const collector = {
    url: `http://127.0.0.1:${port}`,
    server,
    posts,
    answer: (response: ServerResponse): unknown => response.end(),
    /** Those that were sent as JSON. */
    spans: () =>
      posts
        .flatMap(({ body }) => JSON.parse(body.toString()).resourceSpans)
        .flatMap(({ resource, scopeSpans }) =>
          scopeSpans
            .flatMap(({ spans }) => spans)
            .map((span) => ({
              ...span,
              attributes: recordOf(span.attributes),
              resource: recordOf(resource.attributes),
            })),
        ),
  };
  return collector;
}

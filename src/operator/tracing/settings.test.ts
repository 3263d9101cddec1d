import { expect, test } from "vitest";
import { asksForTraces } from "./load.ts";
import { destinationsIn } from "./settings.ts";

const ENDPOINT = "OTEL_EXPORTER_OTLP_ENDPOINT";
const on = { [ENDPOINT]: "http://collector.test:4318" };

test.for([
  [false, {}],
  [false, { OTEL_SERVICE_NAME: "shop", [ENDPOINT]: " " }],
  [true, on],
  [true, { OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: "http://collector.test" }],
  [true, { OTEL_TRACES_EXPORTER: "console" }],
  [true, { ...on, OTEL_SDK_DISABLED: "false", OTEL_TRACES_EXPORTER: "" }],
  [false, { ...on, OTEL_SDK_DISABLED: "TRUE" }],
  [false, { ...on, OTEL_TRACES_EXPORTER: "None\n" }],
] as const)("traces are on: %s with %o", ([expected, env]) => {
  expect(asksForTraces(env)).toBe(expected);
});

const otlp = (url: string, protocol = "http/protobuf") => ({ type: "otlp", url, protocol });

test.for([
  [on, [otlp("http://collector.test:4318/v1/traces")]],
  [{ [ENDPOINT]: " https://collector.test/otlp/ \r\n" }, [otlp("https://collector.test/otlp/v1/traces")]],
  [{ ...on, OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: "http://other.test" }, [otlp("http://other.test/")]],
  [
    { ...on, OTEL_EXPORTER_OTLP_PROTOCOL: "grpc", OTEL_EXPORTER_OTLP_TRACES_PROTOCOL: "HTTP/JSON" },
    [otlp("http://collector.test:4318/v1/traces", "http/json")],
  ],
  [{ OTEL_TRACES_EXPORTER: "console", OTEL_EXPORTER_OTLP_PROTOCOL: "grpc" }, [{ type: "console" }]],
  [{ OTEL_TRACES_EXPORTER: "otlp, console,otlp" }, [otlp("http://localhost:4318/v1/traces"), { type: "console" }]],
] as const)("reads %o", ([env, expected]) => {
  expect(destinationsIn(env)).toEqual(expected);
});

test.for([
  ["OTEL_EXPORTER_OTLP_TRACES_PROTOCOL", "grpc"],
  ["OTEL_TRACES_EXPORTER", "zipkin"],
  [ENDPOINT, "collector.test:4318"],
  [ENDPOINT, "http://me:hunter2@collector.test:port"],
  ["OTEL_EXPORTER_OTLP_HEADERS", "Authorization: Basic hunter2=="],
  ["OTEL_EXPORTER_OTLP_HEADERS", "a=b,hunter2"],
  ["OTEL_EXPORTER_OTLP_TRACES_HEADERS", "key=hunter2%0Aother"],
])("refuses %s=%s by name, and quotes no credential", ([name, value]) => {
  const read = () => destinationsIn({ ...on, [name]: value });
  expect(read).toThrow(name);
  expect(read).not.toThrow("hunter2");
});

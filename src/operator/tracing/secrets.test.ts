import { ROOT_CONTEXT } from "@opentelemetry/api";
import { BasicTracerProvider } from "@opentelemetry/sdk-trace-base";
import { expect, test } from "vitest";
import { withScope } from "./scope.ts";
import { secretMasking } from "./secrets.ts";

const PASSWORD = 'open "sesame" p@ss/w!rd$&~ü';

function exported(text: string) {
  const tracer = new BasicTracerProvider({ spanProcessors: [secretMasking] }).getTracer("author");
  const secrets = new Set([{ data: { password: Buffer.from(`${PASSWORD}\n`).toString("base64") } }]);
  const parent = withScope(ROOT_CONTEXT, tracer.startSpan("run"), { secrets });
  const span = tracer.startSpan("call", { attributes: { text } }, parent);
  span.end();
  return span.attributes.text;
}

const urlWith = (parts: object) => Object.assign(new URL("https://ann@db.test/"), parts).href;

test.for([
  [`key=${encodeURIComponent(PASSWORD)}`, "key=***"],
  [encodeURI(`/on?key=${PASSWORD}`), "/on?key=***"],
  [`${new URLSearchParams({ key: PASSWORD })}`, "key=***"],
  [urlWith({ password: PASSWORD }), "https://ann:***@db.test/"],
  [urlWith({ search: `key=${PASSWORD}` }), "https://ann@db.test/?key=***"],
  [urlWith({ pathname: `key/${PASSWORD}` }), "https://ann@db.test/key/***"],
])("masks the value in %s", ([text, masked]) => {
  expect(exported(text)).toBe(masked);
});

test.for(["al", "ann", "anna"])("masks a password in the basic login of %s", (user) => {
  const login = Buffer.from(`${user}:${PASSWORD}`).toString("base64");
  expect(exported(`Basic ${login}`)).toMatch(/^Basic \w{4,8}\*\*\*[\w+/=]{0,4}$/);
});

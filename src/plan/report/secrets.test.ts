import { expect, test } from "vitest";
import { Secrets } from "./secrets.ts";

const password = `Tr0ub4 dor&"3'/Zq!`;
const key = "-----BEGIN X-----\nfirstLINEofKEY\nsecondLINEofKEY\n-----END X-----\n";
const secrets = new Secrets();
secrets.learn({ stringData: { password, key, token: "tokenWithoutAnyDigit", database: "orders-eu" } });
secrets.reveal("orders-eu");

test.for([
  ["in a query", `${new URLSearchParams({ q: password })}`, "q=(hidden)%21"],
  ["in SQL", `'${password.replace("'", "''")}'`, "'(hidden)!'"],
  ["in XML", `<p>${password.replace("&", "&amp;").replace('"', "&#34;")}</p>`, "<p>(hidden)!</p>"],
  ["indented", `k: |\n  ${key.replaceAll("\n", "\n  ")}`, "k: |\n  -----(hidden)-----\n  "],
  ["unless it is a resource's name", "host=orders-eu", "host=orders-eu"],
])("a value is hidden %s", ([, after, shown]) => {
  expect(secrets.inField({ path: "data.file", after }, false).after).toBe(shown);
});

test("the piece of a value that JSON.parse quotes is hidden", async () => {
  const { message } = await (async () => JSON.parse("tokenWithoutAnyDigit, and more"))().catch((error) => error);
  expect(secrets.inMessage(message)).toBe("Unexpected token (hidden) is not valid JSON");
});

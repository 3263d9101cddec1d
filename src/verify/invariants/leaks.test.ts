import { expect, test } from "vitest";
import { Comparer } from "../state/compare.ts";
import { leaksOf } from "./leaks.ts";

const VALUE = "p@ss/w0rd+x";
const secret = (stringData) => ({ kind: "Secret", metadata: { name: "login" }, stringData });

function leaks({ given = [], written = [], log = [], exempt = [] }) {
  return leaksOf({ traffic: { written }, log }, given, new Comparer(exempt)).map(({ diff }) => diff);
}

test.for([VALUE, btoa(VALUE), encodeURIComponent(VALUE)])("finds %s, and does not show it", (form) => {
  const log = [`Connecting with ${form} now`];
  expect(leaks({ given: [secret({ anything: VALUE })], log })).toEqual(["+ the log: Connecting with <secret> now"]);
});

test.for(["bot:", "bots:", "robot:"])("finds a value that was encoded together with %s", (user) => {
  const log = [`Basic ${btoa(user + VALUE)}`];
  expect(leaks({ given: [secret({ password: VALUE })], log })).toEqual([expect.stringContaining("<secret>")]);
});

test.for([`{"user":"bot","pass":"inner-w0rd"}`, "host=db password=inner-w0rd", "smtp://bot:inner-w0rd@relay"])(
  "finds the password that was taken out of %s",
  (file) => {
    expect(leaks({ given: [secret({ file })], log: ["With inner-w0rd"] })).toEqual(["+ the log: With <secret>"]);
  },
);

test("of a Secret that the operator makes, only the credentials count", () => {
  const url = "postgres://app:hunter2@db/app";
  const made = secret({ password: VALUE, url, host: "db.shop.svc", sslmode: "verify-full", pool: "transaction-2" });
  const status = { password: VALUE, url, rest: "db.shop.svc verify-full transaction-2" };
  expect(leaks({ written: [made, { kind: "Db", metadata: { name: "db" }, status }] })).toEqual([
    "+ Db db, status.password: <secret>",
    "+ Db db, status.url: <secret>",
  ]);
});

test.for([
  ["a plain word", { given: [secret({ password: "password" })], log: ["No key password."] }],
  ["a user's name", { given: [secret({ username: VALUE })] }],
  ["a value that the spec holds too", { given: [secret({ token: VALUE }), { kind: "Db", spec: { a: VALUE } }] }],
  ["an exempt key", { given: [secret({ token: VALUE })], exempt: [{ kind: "Secret", field: "data.token" }] }],
])("%s is no leak", ([, scene]) => {
  expect(leaks({ log: [VALUE], ...scene })).toEqual([]);
});

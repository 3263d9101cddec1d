import fc from "fast-check";
import { objectName } from "trimtab/kinds";
import { expect, test, vi } from "vitest";
import { connectionOf, readKeysOf, readUsers, userSecretOf } from "./users.ts";

const database = (databaseName = "app", engine = "postgres") => ({
  metadata: { name: "db" },
  spec: { engine, databaseName },
});
const endpoint = { host: "db.shop.svc", port: 5432 };
const text = fc.string({ unit: fc.constantFrom(..."aB1_-.'\"`$%@\\/:?#&() é😀"), minLength: 1, maxLength: 12 });

test.for([
  ["app_user", "db-user-app-user"],
  ["app-user", expect.stringMatching(/^db-user-app-user-[0-9a-f]{10}$/)],
  ["$", "db-user-09fc96082d"],
])("the Secret of %s", ([username, name]) => {
  expect(userSecretOf(database(), username)).toEqual(name);
});

test("the keys for reads lead to the read host, and ask for a read-only session beside TLS", () => {
  expect(readKeysOf(database(), endpoint)).toEqual({});
  for (const ca of [undefined, "PEM"]) {
    const account = { username: "a", password: "?&", role: "admin" };
    const keys = readKeysOf(database(), { ...endpoint, ca, readHost: "db-read.shop.svc" }, account);
    for (const url of [keys.readUrl, keys.readNodeUrl, keys.readJdbcUrl.replace("jdbc:", "")]) {
      const { host, searchParams } = new URL(url);
      expect(host).toBe("db-read.shop.svc:5432");
      expect(searchParams.get("options")).toBe("-c default_transaction_read_only=on");
      expect(searchParams.has("sslmode")).toBe(Boolean(ca));
    }
  }
});

test("the URLs for reads lower serializable, in which a standby runs no query", () => {
  const optionsWith = (parameters) => {
    const { metadata, spec } = database();
    const { readUrl } = readKeysOf({ metadata, spec: { ...spec, parameters } }, { ...endpoint, readHost: "db-read" });
    return new URL(readUrl).searchParams.get("options");
  };
  expect(optionsWith({ "Default-Transaction-Isolation": "SERIALIZABLE" })).toBe(
    String.raw`-c default_transaction_read_only=on -c default_transaction_isolation=repeatable\ read`,
  );
  expect(optionsWith({ default_transaction_isolation: "read committed" })).toBe("-c default_transaction_read_only=on");
});

test("every user has a valid Secret name of their own", () => {
  const property = fc.property(fc.uniqueArray(text, { minLength: 20 }), (usernames) => {
    const names = usernames.map((username) => objectName().parse(userSecretOf(database(), username)));
    expect(new Set(names).size).toBe(usernames.length);
  });
  fc.assert(property, { seed: 1 });
});

test("any name and password come back out of the URL, which has nothing for a shell to expand", () => {
  const property = fc.property(text, text, text, (name, username, password) => {
    const { url } = connectionOf(database(`d${name}`), endpoint, { username, password, role: "admin" });
    const parsed = new URL(url);
    const parts = [parsed.host, parsed.username, parsed.password, parsed.pathname];
    expect(parts.map(decodeURIComponent)).toEqual(["db.shop.svc:5432", username, password, `/d${name}`]);
    expect(url).toMatch(/^[\w%.~:/@-]+$/);
  });
  fc.assert(property, { seed: 1 });
});

test("the shared Secret holds no credentials", () => {
  expect(connectionOf(database("app", "mysql"), { ...endpoint, port: 3306 })).toEqual({
    host: "db.shop.svc",
    port: "3306",
    database: "app",
    engine: "mysql",
    url: "mysql://$(USERNAME):$(PASSWORD)@db.shop.svc:3306/app",
    jdbcUrl: "jdbc:mysql://db.shop.svc:3306/app",
    nodeUrl: "mysql://$(USERNAME):$(PASSWORD)@db.shop.svc:3306/app",
  });
});

test.for([
  ["postgres", "sslmode=require", "sslmode=require", "sslmode=no-verify"],
  ["mysql", "ssl-mode=REQUIRED", "sslMode=REQUIRED", "ssl=%7B%22rejectUnauthorized%22%3Afalse%7D"],
])("each URL of a %s server with TLS demands it in its clients' words", ([engine, ...wanted]) => {
  const { url, jdbcUrl, nodeUrl } = connectionOf(database("app", engine), { ...endpoint, ca: "PEM" });
  expect([url, jdbcUrl, nodeUrl].map((each) => each.split("?")[1])).toEqual(wanted);
});

async function read(password) {
  const secret = { data: { password: Buffer.from(password).toString("base64") } };
  const ctx = { get: async () => secret, condition: vi.fn(), removeCondition: vi.fn() };
  const users = [{ username: "app", role: "admin", passwordSecret: "app-password" }];
  return { ...(await readUsers({ database: { spec: { users } }, ctx })), ctx };
}

test.for([
  ["hunter2\n", "ends with a line break"],
  ["hunter2\r\n", "ends with a Windows line break (CRLF)"],
  ["hunter2\r", "ends with a line break"],
  ["\ufeffhunter2", "starts with a byte order mark"],
  [
    "\ufeffhunter2 \r\n",
    "starts with a byte order mark and ends with a Windows line break (CRLF) and starts or ends with a space",
  ],
  [" hunter2", "starts or ends with a space"],
  ["hunter2 ", "starts or ends with a space"],
  ["hunter2\t", "has a tab or another invisible character"],
  ["hunter2\nhunter2", "has a tab or another invisible character"],
  ["hunter2\u200b", "has a tab or another invisible character"],
  ["hunter2\u00a0x", "has a tab or another invisible character"],
])("the password %j is set as it is, and a condition says that it %s", async ([password, cause]) => {
  const { accounts, missing, ctx } = await read(password);
  expect([accounts[0].password, missing]).toEqual([password, undefined]);
  const message = expect.stringContaining(`The password in Secret app-password ${cause}.`);
  expect(ctx.condition.mock.calls).toEqual([["PasswordsTypable", false, "InvisibleCharacters", message]]);
  expect(JSON.stringify(ctx.condition.mock.calls)).not.toContain("hunter2");
});

test.for(["hunter2", "correct horse battery", "pässwörd😀", "a\\n"])(
  "the password %j clears that condition",
  async (password) => {
    const { ctx } = await read(password);
    expect([ctx.condition.mock.calls, ctx.removeCondition.mock.calls]).toEqual([[], [["PasswordsTypable"]]]);
  },
);

test("a password file from Windows PowerShell is refused as UTF-16", async () => {
  const { accounts, missing } = await read(Buffer.from("\ufeffhunter2\r\n", "utf16le"));
  expect([accounts[0].password, missing?.message]).toEqual([undefined, expect.stringContaining("UTF-16")]);
});

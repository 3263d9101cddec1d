import { expect, test } from "vitest";
import { digestOf, tagList } from "./identity.ts";
import { chooseHistory } from "./point-in-time.ts";

const at = (hour: number) => new Date(Date.UTC(2030, 0, 1, hour));
const history = (Status: string, hours?: [number, number], EngineVersion = "16.6", name = "shop") => ({
  backup: { Status, EngineVersion, RestoreWindow: hours && { EarliestTime: at(hours[0]), LatestTime: at(hours[1]) } },
  witness: { Engine: "postgres", TagList: tagList({ database: digestOf(name) }) },
});
const [deleted, live, starting] = [history("retained", [1, 4]), history("active", [6, 10]), history("creating")];
const refused = (text: string) => ({ refuse: { message: expect.stringContaining(text) } });
const waits = { wait: { reason: "MomentNotStored" } };

test.for([
  ["a moment of the live instance", [deleted, live], "2030-01-01T07:00:00Z", { history: live }],
  ["a moment of an earlier one, with an offset", [deleted, live], "2030-01-01T07:00:00+05:00", { history: deleted }],
  ["the latest moment", [deleted, live], undefined, { history: live }],
  ["the last moment of a deleted one", [deleted], undefined, { history: deleted }],
  ["the latest moment, which is never an earlier instance's", [deleted, starting], undefined, waits],
  ["a moment whose logs are still to come", [live], "2030-01-01T10:30:00Z", waits],
  ["a moment in the future", [live], "2030-01-01T12:00:00Z", refused("to 2030-01-01T10:00:00.000Z")],
  ["a moment between two instances", [deleted, live], "2030-01-01T05:00:00Z", refused(", and from 2030-01-01T01")],
  ["a moment after the deletion", [deleted], "2030-01-01T05:00:00Z", refused("cannot restore")],
  ["an unknown Database", [], undefined, refused("no automated backups")],
  ["another databaseName", [history("active", [6, 10], "16.6", "other")], undefined, refused("databaseName")],
  [
    "another major version",
    [history("active", [6, 10], "15.8")],
    undefined,
    { refuse: { reason: "MajorVersionChange" } },
  ],
])("%s", ([, histories, time, expected]) => {
  const spec = { engine: "postgres", version: "16.4", databaseName: "shop", restoreFrom: { database: "db", time } };
  expect(chooseHistory(histories, { spec }, Number(at(11)))).toMatchObject(expected);
});

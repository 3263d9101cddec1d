import { expect, test } from "vitest";
import { isRegenerated } from "./generated.ts";

const now = new Date().toISOString();
const [OLD, LATER] = ["2020-01-01T00:00:00Z", "2999-01-01T00:00:0"];

test.for([
  ["a random word", "id=aa-1 v=1", "id=bb-2 v=1", "id=cc-3 v=1", true],
  ["a time", `at ${OLD}`, `at ${now}`, `at ${now}`, true],
  ["a time ahead that moves on", `until ${OLD}`, `until ${LATER}1Z`, `until ${LATER}2Z`, true],
  ["a change between two random words", "aa v=1 aa", "bb v=2 bb", "cc v=2 cc", false],
  ["a change in the same word", "//old/aa", "//new/bb", "//new/cc", false],
  ["an added line", "aa", "bb\nmore", "cc\nmore", false],
  ["a fixed date beside the time", `${OLD} ${OLD}`, `${now} ${LATER}1Z`, `${now} ${LATER}1Z`, false],
  ["a deadline that comes closer", `${LATER}9Z`, `${LATER}1Z`, `${LATER}2Z`, false],
  ["a word that becomes an id", "latest", "3f2a9c01d4e5b6a7", "77b0e1aa09c3d2f4", false],
])("%s", ([, before, after, again, expected]) => {
  expect(isRegenerated({ path: "data.file", before, after }, again)).toBe(expected);
});

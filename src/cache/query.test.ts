import { expect, test } from "vitest";
import { requirementsOf } from "../object/selector.ts";
import { queryFor } from "./query.ts";

test.for(["shop", undefined])("the index of a query in %s tells objects apart by all its exact labels", (namespace) => {
  const { index, value } = queryFor(namespace, requirementsOf("app=redis,tier!=test,cache=a"));
  const finds = (labels) => index.valuesOf({ metadata: { namespace: "shop", labels } }).includes(value);
  const labels = [{ cache: "a", app: "redis" }, { app: "redis", cache: "b" }, { app: "redis" }, undefined];
  expect(labels.map(finds)).toEqual([true, false, false, false]);
});

import { expect, test } from "vitest";
import { defineKind } from "./define-kind.ts";

test("defineKind knows the plural and scope of each built-in kind", async () => {
  const kinds = Object.values(await import("trimtab/kinds")).filter((each) => Object.hasOwn(each, "plural"));
  expect(kinds.length).toBeGreaterThan(60);
  expect(kinds.map(({ group, version, kind }) => defineKind({ group, version, kind }))).toEqual(kinds);
});

test("another group's kind of the same name is not taken for a built-in one", () => {
  const kind = defineKind({ group: "cluster.x-k8s.io", version: "v1beta1", kind: "ClusterClass" });
  expect(kind).toMatchObject({ plural: "clusterclasses", scope: "Namespaced" });
});

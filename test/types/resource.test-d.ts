import { defineKind, defineResource, type InputOf, immutable, listMap, type ObjectOf, z } from "trimtab";
import { Deployment, deploymentStatus, envVar, volume } from "trimtab/kinds";
import { expectTypeOf, test } from "vitest";

export const Site = defineResource({
  group: "web.example.com",
  version: "v1",
  kind: "Site",
  spec: z.object({
    image: immutable(z.string()).min(1),
    replicas: z.int().default(1),
    env: listMap(z.array(envVar()), ["name"]).default([]),
    volumes: z.array(volume()).optional(),
  }),
  status: z.object({ available: z.int(), deployment: deploymentStatus() }),
});
declare const site: ObjectOf<typeof Site>;

test("an object has its defaults, and an input need not", () => {
  expectTypeOf(site.apiVersion).toEqualTypeOf<"web.example.com/v1">();
  expectTypeOf(site.metadata.namespace).toEqualTypeOf<string>();
  expectTypeOf(site.spec.replicas).toEqualTypeOf<number>();
  expectTypeOf<NonNullable<typeof site.status>["available"]>().toEqualTypeOf<number | undefined>();
  expectTypeOf<{ spec: { image: string } }>().toExtend<InputOf<typeof Site>>();
  expectTypeOf<{ spec: { replicas: 1 } }>().not.toExtend<InputOf<typeof Site>>();
});

test("objects are read-only", () => {
  // @ts-expect-error: a field
  site.spec.replicas = 2;
  // @ts-expect-error: a list
  site.spec.env.push({ name: "A" });
});

test("core types pass to and from built-in kinds", () => {
  const pod = { containers: [{ name: "web", env: site.spec.env }], volumes: site.spec.volumes };
  expectTypeOf({ spec: { selector: {}, template: { spec: pod } } }).toExtend<InputOf<typeof Deployment>>();
  expectTypeOf<{ deployment: Deployment["status"] }>().toExtend<typeof site.status>();
  expectTypeOf(Deployment.kind).toEqualTypeOf<"Deployment">();
});

test("scope and another party's schemas shape the types", () => {
  const Zone = defineResource({
    group: "a.example",
    version: "v1",
    kind: "Zone",
    scope: "Cluster",
    spec: z.object({}),
  });
  expectTypeOf<ObjectOf<typeof Zone>["metadata"]["namespace"]>().toEqualTypeOf<string | undefined>();
  expectTypeOf<keyof NonNullable<ObjectOf<typeof Zone>["status"]>>().toEqualTypeOf<
    "conditions" | "observedGeneration"
  >();
  const Issuer = defineKind({ group: "b.example", version: "v1", kind: "Issuer", spec: z.object({ url: z.string() }) });
  expectTypeOf<ObjectOf<typeof Issuer>["spec"]["url"]>().toEqualTypeOf<string>();
});

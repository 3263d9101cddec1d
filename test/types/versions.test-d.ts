import { defineResource, type InputOf, type ObjectOf, z } from "trimtab";
import { expectTypeOf, test } from "vitest";

const hub = {
  group: "web.example.com",
  version: "v2",
  kind: "Site",
  spec: z.object({ image: z.string(), replicas: z.int().default(1), tier: z.enum(["gold", "tin"]).optional() }),
  status: z.object({ available: z.int() }),
} as const;

test("converters and each version's kind are typed without annotations", () => {
  const Site = defineResource({
    ...hub,
    storageVersion: "v1",
    versions: {
      v1: {
        spec: z.object({ picture: z.string(), premium: z.boolean().default(false) }),
        status: z.object({ up: z.int() }),
        toHub: ({ spec, status }) => {
          expectTypeOf(spec.premium).toEqualTypeOf<boolean>();
          return {
            spec: { image: spec.picture, tier: spec.premium ? "gold" : "tin" },
            status: { available: status.up },
          };
        },
        fromHub: ({ spec, status }) => ({ spec: { picture: spec.image }, status: { up: status.available } }),
      },
      v1beta1: {
        spec: z.object({ image: z.string() }),
        toHub({ spec, status }) {
          expectTypeOf(status.available).toEqualTypeOf<number | undefined>();
          return { spec };
        },
      },
      v1alpha1: { spec: z.object({ image: z.string() }), deprecated: true },
    },
  });
  type V1 = ObjectOf<typeof Site.versions.v1>;
  expectTypeOf<V1["apiVersion"]>().toEqualTypeOf<"web.example.com/v1">();
  expectTypeOf<NonNullable<V1["status"]>["up"]>().toEqualTypeOf<number | undefined>();
  expectTypeOf<InputOf<typeof Site.versions.v1>["spec"]["premium"]>().toEqualTypeOf<boolean | undefined>();
  expectTypeOf<NonNullable<ObjectOf<typeof Site.versions.v1alpha1>["status"]>["available"]>().toEqualTypeOf<
    number | undefined
  >();
  expectTypeOf<keyof typeof Site.versions>().toEqualTypeOf<"v1" | "v1beta1" | "v1alpha1">();
});

test("a wrong converter or storage version does not compile", () => {
  const spec = z.object({ picture: z.string() });
  // @ts-expect-error image is missing
  defineResource({ ...hub, versions: { v1: { spec, toHub: () => ({ spec: {} }) } } });
  // @ts-expect-error the hub has no picture
  defineResource({ ...hub, versions: { v1: { spec, fromHub: (site) => ({ spec: { picture: site.spec.picture } }) } } });
  // @ts-expect-error there is no v3
  defineResource({ ...hub, versions: { v1: { spec } }, storageVersion: "v3" });
});

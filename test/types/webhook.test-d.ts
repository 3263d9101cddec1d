import { defineOperator, defineResource, defineWebhook, z } from "trimtab";
import { Pod } from "trimtab/kinds";
import { expectTypeOf, test } from "vitest";

const Site = defineResource({
  group: "web.example.com",
  version: "v1",
  kind: "Site",
  spec: z.object({ replicas: z.int().default(1), hosts: z.array(z.string()).optional() }),
});

test("only the draft can be changed", () => {
  defineWebhook(Site, {
    default(site) {
      expectTypeOf(site.spec.hosts).toEqualTypeOf<string[] | undefined>();
      site.spec.replicas = 2;
      // @ts-expect-error: a number
      site.spec.replicas = "2";
    },
    validateUpdate(site, old) {
      // @ts-expect-error: read-only
      site.spec.replicas = old.spec.replicas;
    },
  });
  defineWebhook(Pod, { default: (pod) => void pod.spec?.containers.push({ name: "sidecar" }) });
});

test("setup must give what a webhook needs", () => {
  const webhook = defineWebhook(Site, { validate(_site, _ctx, _deps: { most: number }) {} });
  defineOperator({ name: "a", webhooks: [webhook], setup: () => ({ most: 1 }) });
  // @ts-expect-error: there is no setup
  defineOperator({ name: "a", webhooks: [webhook] });
});

// It takes its spec from a list that accepts any version, as client-go's caches do. A server that lags then shows it a
// spec without TLS, and it deletes the key. Trimtab's own reads never ask for that, so this goes around them.
import { randomUUID } from "node:crypto";
import { defineController, z } from "trimtab";
import { Secret } from "trimtab/kinds";
import { backendOf } from "../../../src/client/client.ts";
import { resource } from "./support/parts.ts";
import { plant } from "./support/plant.ts";

const Tunnel = resource("Tunnel", { tls: z.boolean() });

export default plant(Tunnel, { tls: false }, (mended) =>
  defineController(Tunnel, {
    owns: [Secret],
    async reconcile({ metadata: { name, namespace } }, ctx) {
      const query = mended ? {} : { resourceVersion: "0" };
      const list = await backendOf(ctx.client).send({ verb: "list", kind: Tunnel, namespace, query });
      const { items } = list as { items: { metadata: { name: string }; spec: { tls: boolean } }[] };
      const { tls } = items.find(({ metadata }) => metadata.name === name)?.spec ?? {};
      if (tls) await ctx.apply(Secret, { stringData: { key: randomUUID() } }, { createOnce: true });
      await ctx.prune();
      ctx.requeueAfter(300);
    },
  }),
);

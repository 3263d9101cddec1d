// It reads the user's Secret with a plain client, so nothing wakes it when that changes, and its copy goes stale.
import { defineController } from "trimtab";
import { Secret } from "trimtab/kinds";
import { login, resource, word } from "./support/parts.ts";
import { plant } from "./support/plant.ts";

const Mirror = resource("Mirror", { source: word() });

export default plant(
  Mirror,
  { source: "login" },
  (mended) =>
    defineController(Mirror, {
      owns: [Secret],
      reads: [Secret],
      async reconcile({ metadata: { namespace }, spec }, ctx) {
        const key = { namespace, name: spec.source };
        const source = await (mended ? ctx.get(Secret, key) : ctx.client.get(Secret, key));
        if (!source) return ctx.waiting("NoSource", `Secret ${spec.source} does not exist.`);
        await ctx.apply(Secret, { data: source.data });
      },
    }),
  { beside: [login] },
);

// It puts the user's password where those who may not read Secrets can. `leak` says when.
import { defineController, z } from "trimtab";
import { ConfigMap, Secret } from "trimtab/kinds";
import { login, resource } from "./support/parts.ts";
import { plant } from "./support/plant.ts";

const Feed = resource("Feed", { leak: z.enum(["always", "in-errors"]) }, { url: z.string() });

export default plant(
  Feed,
  { leak: "always" },
  (mended) =>
    defineController(Feed, {
      owns: [ConfigMap],
      reads: [Secret],
      async reconcile({ spec }, ctx) {
        const { data } = (await ctx.get(Secret, "login")) ?? {};
        if (!data) return ctx.waiting("NoSecret", "Secret login does not exist.");
        const [user, password] = [atob(data.username ?? ""), atob(data.password ?? "")];
        const urlFor = (when: typeof spec.leak) =>
          `https://${user}${!mended && when === spec.leak ? `:${password}` : ""}@feed.example`;
        ctx.status.url = urlFor("always");
        ctx.event("Subscribed", `Subscribed to ${urlFor("always")}.`);
        ctx.log.info("Subscribing", { url: urlFor("always") });
        await ctx.apply(ConfigMap, { data: { url: urlFor("always"), mode: spec.leak } }).catch((error) => {
          throw new Error(`Cannot publish ${urlFor("in-errors")}: ${error.message}`);
        });
      },
    }),
  { beside: [login] },
);

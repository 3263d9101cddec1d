// It puts the user's password where those who may not read Secrets can. `leak` says where.
import { defineController, z } from "trimtab";
import { ConfigMap, Secret } from "trimtab/kinds";
import { login, resource } from "./support/parts.ts";
import { plant } from "./support/plant.ts";

const Feed = resource("Feed", { leak: z.enum(["status", "event", "log", "child", "error"]) }, { url: z.string() });

export default plant(
  Feed,
  { leak: "status" },
  (mended) =>
    defineController(Feed, {
      owns: [ConfigMap],
      reads: [Secret],
      async reconcile({ spec }, ctx) {
        const { data } = (await ctx.get(Secret, "login")) ?? {};
        if (!data) return ctx.waiting("NoSecret", "Secret login does not exist.");
        const [user, password] = [atob(data.username ?? ""), atob(data.password ?? "")];
        const urlFor = (place: typeof spec.leak) =>
          `https://${user}${!mended && place === spec.leak ? `:${password}` : ""}@feed.example`;
        ctx.status.url = urlFor("status");
        ctx.event("Subscribed", `Subscribed to ${urlFor("event")}.`);
        ctx.log.info("Subscribing", { url: urlFor("log") });
        await ctx.apply(ConfigMap, { data: { url: urlFor("child"), mode: spec.leak } }).catch((error) => {
          throw new Error(`Cannot publish ${urlFor("error")}: ${error.message}`);
        });
      },
    }),
  { beside: [login] },
);

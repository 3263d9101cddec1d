// Its pods take a password from the user's Secret when they start. The controller never reads that Secret, so it
// neither replaces them when the password changes nor notices when it is gone.
import { defineController } from "trimtab";
import { Deployment, Secret } from "trimtab/kinds";
import { login, resource, untilRolledOut, word, workloadWith } from "./support/parts.ts";
import { plant } from "./support/plant.ts";

const Mailer = resource("Mailer", { secretName: word() });

export default plant(
  Mailer,
  { secretName: "login" },
  (mended) =>
    defineController(Mailer, {
      owns: [Deployment],
      reads: [Secret],
      async reconcile({ metadata, spec }, ctx) {
        const revision = mended ? (await ctx.get(Secret, spec.secretName))?.metadata.resourceVersion : "none";
        if (!revision) return ctx.waiting("NoSecret", `Secret ${spec.secretName} does not exist.`);
        const env = [{ name: "PASSWORD", valueFrom: { secretKeyRef: { name: spec.secretName, key: "password" } } }];
        const deployment = workloadWith({ env }, { app: metadata.name }, { revision });
        return untilRolledOut(ctx, await ctx.apply(Deployment, deployment));
      },
    }),
  { beside: [login] },
);

import { defineController, defineResource, type InputOf, type ObjectOf, z } from "trimtab";
import * as kinds from "trimtab/kinds";
import { CronJob, Deployment, Job, PersistentVolumeClaim, Pod, Service, StatefulSet } from "trimtab/kinds";
import { expectTypeOf, test } from "vitest";

const Stack = defineResource({
  group: "a.example",
  version: "v1",
  kind: "Stack",
  spec: z.object({
    container: kinds.container(),
    pod: kinds.podSpec({ newer: z.string().optional() }),
    template: kinds.podTemplateSpec(),
    job: kinds.jobSpec(),
    jobTemplate: kinds.jobTemplateSpec(),
    claim: kinds.persistentVolumeClaimSpec(),
    claims: z.array(kinds.persistentVolumeClaimTemplate()),
    service: kinds.serviceSpec(),
    metadata: kinds.embeddedMetadata().optional(),
  }),
});
type Spec = ObjectOf<typeof Stack>["spec"];

test("every template goes to its kind with no cast", () => {
  defineController(Stack, {
    owns: [CronJob, Deployment, Job, PersistentVolumeClaim, Pod, Service, StatefulSet],
    async reconcile({ spec }, ctx) {
      const { template, metadata } = spec;
      await ctx.apply(Pod, { metadata, spec: { ...spec.pod, containers: [spec.container] } });
      await ctx.apply(Pod, template);
      await ctx.apply(Deployment, { spec: { selector: {}, template } });
      await ctx.apply(StatefulSet, {
        spec: { selector: {}, serviceName: "a", template, volumeClaimTemplates: spec.claims },
      });
      await ctx.apply(Job, spec.jobTemplate);
      await ctx.apply(Job, { metadata: { ...spec.jobTemplate.metadata, name: "a" }, spec: spec.job });
      await ctx.apply(CronJob, { spec: { schedule: "@daily", jobTemplate: spec.jobTemplate } });
      await ctx.apply(PersistentVolumeClaim, { spec: spec.claim });
      for (const claim of spec.claims) await ctx.apply(PersistentVolumeClaim, claim);
      await ctx.apply(Service, { metadata, spec: spec.service });
      // @ts-expect-error: a Job's spec is no pod's
      await ctx.apply(Pod, { spec: spec.job });
    },
  });
});

test("their fields are typed, and a built-in object's can be given to them", () => {
  expectTypeOf<Spec["pod"]["containers"][number]["image"]>().toEqualTypeOf<string | undefined>();
  expectTypeOf<NonNullable<Spec["service"]["ports"]>[number]["targetPort"]>().toEqualTypeOf<
    string | number | undefined
  >();
  expectTypeOf<NonNullable<Deployment["spec"]>["template"]>().toExtend<InputOf<typeof Stack>["spec"]["template"]>();
  expectTypeOf<{ contianers: [] }>().not.toExtend<InputOf<typeof Stack>["spec"]["pod"]>();
});

// Whatever was declared before, and whatever others did since, a child ends as its latest manifest alone would leave it.
// For a longer search, set FUZZ_RUNS and FUZZ_SEED.
import fc from "fast-check";
import { ApiError, defineController } from "trimtab";
import { ConfigMap, CronJob, Deployment, Service, StatefulSet } from "trimtab/kinds";
import { expect, test } from "vitest";
import { valueAt } from "../../src/base/json.ts";
import { fuzzing } from "../support/fuzz.ts";
import { byHand } from "../support/passes.ts";
import { Thing } from "../support/things.ts";
import { Widget } from "../support/widgets.ts";

const some = (fields: object, always: object = {}) =>
  fc.record({ ...fields, ...always }, { requiredKeys: Object.keys(always) as never, noNullPrototype: true });
const any = fc.constantFrom;
const words = some({ a: any("1", "2"), b: any("3", "4") });
/** Some of these items, in any order. */
const items = (...each: fc.Arbitrary<unknown>[]) => fc.tuple(...each).chain((all) => fc.shuffledSubarray(all));
const secretRef = { secretKeyRef: { name: "secret", key: "key" } };

const container = some(
  {
    args: any(["a"], ["a", "b"]),
    env: items(
      any({ name: "A", value: "1" }, { name: "A", valueFrom: secretRef }),
      any({ name: "DEBUG", value: "yes" }, { name: "DEBUG", value: "no" }),
    ),
    ports: items(some({}, { name: any("http"), containerPort: any(80, 81) }), any({ containerPort: 53 })),
    readinessProbe: any({ tcpSocket: { port: 80 } }, { httpGet: { port: 80 }, periodSeconds: 5 }),
    resources: some({ limits: some({ cpu: any("1", "2"), memory: any("1Gi") }) }),
  },
  { name: any("app", "app", "main"), image: any("example:1", "example:2") },
);
const template = (more = {}) =>
  some(
    {},
    {
      metadata: some({ annotations: words }, { labels: any({ app: "web" }, { app: "web", version: "1" }) }),
      spec: some(
        {
          nodeSelector: words,
          serviceAccountName: any("one", "two"),
          securityContext: some({ runAsUser: any(1, 2) }),
          volumes: items(any({ name: "v", emptyDir: {} }, { name: "v", configMap: { name: "c" } })),
        },
        { containers: fc.tuple(container), ...more },
      ),
    },
  );
const workload = { replicas: any(0), selector: any({ matchLabels: { app: "web" } }), template: template() };
// A manifest that holds a zero is never sent as a POST.
const pausedWorkload = { ...workload, replicas: any(1), paused: any(true) };
const podAdditions = (...spec: string[]) => [
  { path: [...spec, "template", "spec", "containers"], item: { name: "sidecar", image: "mesh:1" } },
  { path: [...spec, "template", "metadata", "annotations", "kubectl.kubernetes.io/restartedAt"], value: "now" },
];

const KINDS = [
  {
    kind: Deployment,
    body: { spec: some({ strategy: any({ type: "Recreate" }, { rollingUpdate: { maxSurge: 2 } }) }, pausedWorkload) },
    additions: podAdditions("spec"),
  },
  {
    kind: StatefulSet,
    body: { spec: some({ updateStrategy: any({ type: "OnDelete" }), minReadySeconds: any(1, 2) }, workload) },
    additions: podAdditions("spec"),
  },
  {
    kind: CronJob,
    body: {
      spec: some(
        { concurrencyPolicy: any("Forbid", "Replace") },
        {
          suspend: any(true),
          schedule: any("0 0 1 1 *", "0 0 2 1 *"),
          jobTemplate: some({}, { spec: some({}, { template: template({ restartPolicy: any("Never") }) }) }),
        },
      ),
    },
    additions: podAdditions("spec", "jobTemplate", "spec"),
  },
  {
    kind: Service,
    body: {
      spec: some(
        { selector: words, sessionAffinity: any("None", "ClientIP") },
        {
          ports: fc
            .tuple(
              some({}, { name: any("http"), port: any(80, 90), targetPort: any(8080, "web") }),
              items(any({ name: "dns", port: 53, protocol: "UDP" })),
            )
            .map(([first, rest]) => [first, ...rest]),
        },
      ),
    },
    additions: [{ path: ["spec", "ports"], item: { name: "metrics", port: 9090 } }],
  },
  { kind: ConfigMap, body: { data: words }, additions: [{ path: ["data", "theirs"], value: "x" }] },
  {
    kind: Widget,
    body: {
      spec: some({
        size: any(2, 3),
        args: any([], ["a"], ["a", "b"]),
        tags: items(any("x"), any("y")),
        ports: items(
          some({ tls: any(true) }, { name: any("a"), port: any(1, 3) }),
          some({}, { name: any("b"), port: any(5, 7) }),
        ),
        limits: some({ low: any(1, 2), high: any(8, 9) }),
        pools: some({ p: any({ count: 1 }, { count: 2 }), q: any({ count: 1 }) }),
        selector: words,
        extra: some({ deep: some({ deeper: words }) }),
      }),
    },
    additions: [
      { path: ["spec", "ports"], item: { name: "theirs", port: 99 } },
      { path: ["spec", "pools", "theirs"], value: { count: 9 } },
    ],
  },
];

/** Each changes a field into another that cannot stand beside it. */
const SWAPS = {
  tcpSocket: { httpGet: { port: 80 } },
  httpGet: { exec: { command: ["true"] } },
  value: { valueFrom: secretRef },
  valueFrom: { value: "plain" },
  emptyDir: { secret: { secretName: "secret" } },
};

const revalued = (manifest) => JSON.parse(JSON.stringify(manifest).replace(/(?<=example:|"a":"|"low":)1/g, "2"));

function pathsIn(value: unknown): string[][] {
  if (typeof value !== "object" || value === null) return [];
  return Object.entries(value).flatMap(([key, inner]) => [[key], ...pathsIn(inner).map((path) => [key, ...path])]);
}

/** Changes, swaps or removes one declared field. */
function tamper(object, manifest: object, { pick, how }) {
  const all = pathsIn(manifest).filter((path) => path.length > 1 && path.at(-1) !== "replicas");
  const swappable = all.filter((path) => (path.at(-1) as string) in SWAPS);
  const scalars = all.filter((path) => typeof valueAt(manifest, path) !== "object");
  const paths = { swap: swappable, change: scalars, remove: all }[how];
  const path = paths[pick % paths.length] ?? [];
  const [parent, field] = [valueAt(object, path.slice(0, -1)) as object, path.at(-1)];
  if (!field || parent?.[field] === undefined) return;
  // Nothing tells a set's changed member, a renamed variable or a renamed emptyDir from another party's addition.
  const isNameless = field === "name" && ("value" in parent || "emptyDir" in parent);
  if (how === "change" && (isNameless || path.includes("tags") || parent[field] === 53)) return;
  if (how === "change") parent[field] = typeof parent[field] === "number" ? parent[field] + 1 : `${parent[field]}0`;
  else if (Array.isArray(parent)) parent.splice(Number(field), 1);
  else delete parent[field];
  if (how === "swap") Object.assign(parent, SWAPS[field]);
}

function add(object, { path, item, value }: { path: string[]; item?: { name }; value?: unknown }) {
  const parent = path.slice(0, -1).reduce((at, step) => (at[step] ??= {}), object);
  const field = path.at(-1) as string;
  if (!item) parent[field] = value;
  else if (!parent[field]?.some(({ name }) => name === item.name)) parent[field] = [...(parent[field] ?? []), item];
}

/** What matters of a child. Others' items go last, since they may be anywhere among ours. */
function essence({ metadata, status: _, ...body }, additions): object {
  const theirs = (item) => Number(additions.some((addition) => addition.item?.name === item?.name && item?.name));
  return JSON.parse(JSON.stringify({ labels: metadata.labels, ...body }), (key, value) => {
    if (/^(clusterIPs?|trimtab.dev\/owner)$/.test(key)) return undefined;
    return Array.isArray(value) ? value.toSorted((a, b) => theirs(a) - theirs(b)) : value;
  });
}

test.concurrent.for(KINDS)(
  "a $kind.kind ends as its latest manifest alone would leave it",
  { timeout: 0 },
  async (of) => {
    const { kind, body } = of;
    const { client, pass, edit, restore } = await byHand();
    const manifests = some({ metadata: some({ labels: words }) }, body);
    const scenarios = fc.record({
      before: manifests,
      after: fc.oneof({ arbitrary: manifests, weight: 4 }, any("same", "revalued", "revalued")),
      additions: fc.subarray([...of.additions, { path: ["metadata", "labels", "gitops"], value: "yes" }]),
      disturbance: any("edit", "edit", "replace", "restore", "clear", "none"),
      edit: fc.record({ pick: fc.nat(), how: any("change", "change", "swap", "remove") }),
    });
    const declaring = (manifest) =>
      defineController(Thing, {
        owns: [kind],
        reconcile: async (_thing, ctx) => void (await ctx.apply(kind, manifest)),
      });
    let count = 0;

    const property = fc.asyncProperty(scenarios, async ({ before, after, additions, disturbance, edit: how }) => {
      const [name, twin] = [`child-${++count}`, `twin-${count}`];
      const latest = declaring(after === "same" ? before : after === "revalued" ? revalued(before) : after);
      await Promise.all([name, twin].map((each) => client.create(Thing, { metadata: { name: each }, spec: {} })));
      const made = await Promise.all([pass(declaring(before), name), pass(latest, twin)]);
      expect(made).toMatchObject([{ outcome: "done" }, { outcome: "done" }]);
      const addAll = (object) => additions.map((addition) => add(object, addition));
      await Promise.all([name, twin].map((each) => edit(kind, each, addAll, "injector")));

      const unlessRefused = (error) => expect(error instanceof ApiError && [400, 422]).toContain(error.code);
      const tamperWith = (object) => {
        tamper(object, before, how);
        addAll(object);
      };
      const replaceBody = (object) => {
        Object.assign(object, structuredClone(before), { metadata: { ...object.metadata, annotations: undefined } });
        addAll(object);
      };
      if (disturbance === "edit") await edit(kind, name, tamperWith).catch(unlessRefused);
      if (disturbance === "replace") await edit(kind, name, replaceBody, "kubectl-replace");
      if (disturbance === "restore") await restore([Thing, name], [kind, name]);
      if (disturbance === "clear") await client.patch(kind, name, { metadata: { managedFields: [{}] } });

      expect(await pass(latest, name)).toEqual(expect.objectContaining({ outcome: "done", message: undefined }));
      const [child, wanted] = await Promise.all([name, twin].map((each) => client.get(kind, each)));
      const [got, expected] = [child, wanted].map((object) => essence(object, additions));
      expect(got).toEqual(expected);
      expect(await pass(latest, name)).toMatchObject({ outcome: "done", writes: [] });
      // Each pass lists the namespace.
      await Promise.all([name, twin].flatMap((each) => [client.delete(kind, each), client.delete(Thing, each)]));
    });
    await fc.assert(property, { ...fuzzing(8), endOnFailure: true });
  },
);

import { Lease, Pod } from "trimtab/kinds";
import { eventually } from "trimtab/testing";
import { WebApp } from "../operators/webapp/src/webapp.ts";
import { testWith } from "./harness/test.ts";
import { visitor, WEB, webImages } from "./support/web.ts";

const test = testWith({ operators: { webapp: {} }, images: webImages });
const patiently = { timeout: "90s", interval: 250 } as const;
const SYSTEM = "webapp-operator-system";

test.concurrent("answers at its serviceURL, and drops no request in a rollout", async ({
  client,
  kubectl,
  startPod,
  expect,
}) => {
  await client.create(WebApp, { metadata: { name: "shop" }, spec: { name: "Shop", image: WEB.one, replicas: 2 } });
  await kubectl("wait", "webapp/shop", "--for=condition=Ready", "--timeout=90s");
  const user = await visitor({ kubectl, startPod }, (await client.get(WebApp, "shop"))?.status?.serviceURL as string);
  await user.sees("one");

  const answers = await user.during(async () => {
    await client.patch(WebApp, "shop", { spec: { image: WEB.two } });
    await eventually(async () => {
      const pods = await client.list(Pod, { labels: { app: "shop" } });
      expect(pods.map(({ spec }) => spec?.containers[0]?.image)).toEqual([WEB.two, WEB.two]);
    }, patiently);
  });
  expect(new Set(answers)).toEqual(new Set(["one", "two"]));
  await kubectl("wait", "webapp/shop", "--for=jsonpath={.status.phase}=Running", "--timeout=90s");
});

test.concurrent("is Failed with an image that cannot be pulled, and Running with a good one", async ({
  client,
  kubectl,
  startPod,
  expect,
}) => {
  const reaches = (phase: string) =>
    eventually(async () => expect((await client.get(WebApp, "shop"))?.status).toMatchObject({ phase }), patiently);
  const spec = { name: "Shop", image: WEB.missing, progressDeadlineSeconds: 10 };
  await client.create(WebApp, { metadata: { name: "shop" }, spec });
  const user = await visitor({ kubectl, startPod }, "http://shop");
  await reaches("Failed");

  await client.patch(WebApp, "shop", { spec: { image: WEB.one, progressDeadlineSeconds: 600 } });
  await reaches("Running");
  await user.sees("one");
});

test("refuses and converts without a gap while the leader's pod is deleted", async ({ client, kubectl, expect }) => {
  const OLD = "webapps.v1alpha1.webapp.example.com";
  const spec = { name: "Shop", image: WEB.one, ingressClassName: "edge" };
  await client.create(WebApp, { metadata: { name: "shop" }, spec });
  let rounds = 0;
  const round = async () => {
    const greedy = { metadata: { name: "greedy" }, spec: { ...spec, resources: { limits: { cpu: "64" } } } };
    await expect(client.create(WebApp, greedy)).rejects.toThrow(/spec\.resources\.limits\.cpu.*ceiling/);
    // Without the conversion webhook, a write through v1alpha1 would lose the field that it lacks.
    const name = `Shop ${++rounds}`;
    const patch = ["--type=merge", `--patch=${JSON.stringify({ spec: { name } })}`];
    const old = JSON.parse(await kubectl("patch", OLD, "shop", ...patch, "--output=json"));
    expect(old.spec).not.toHaveProperty("ingressClassName");
    expect((await client.get(WebApp, "shop"))?.spec).toMatchObject({ name, ingressClassName: "edge" });
  };
  await round();

  const system = client.with({ namespace: SYSTEM });
  const leader = (await system.get(Lease, "webapp-operator"))?.spec?.holderIdentity?.split("_")[0] as string;
  expect(await system.delete(Pod, leader)).toBe(true);
  const replaced = async () => {
    const pods = await system.list(Pod);
    return (
      pods.length === 2 &&
      pods.every(({ metadata, status }) => metadata.name !== leader && status?.containerStatuses?.[0]?.ready)
    );
  };
  do await round();
  while (!(await replaced()));
  await round();

  const { generation } = (await client.get(WebApp, "shop"))?.metadata ?? {};
  await eventually(async () => expect((await client.get(WebApp, "shop"))?.status?.observedGeneration).toBe(generation));
});

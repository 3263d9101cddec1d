import { Pod } from "trimtab/kinds";
import { eventually } from "trimtab/testing";
import { Application } from "../operators/application/src/application.ts";
import { testWith } from "./harness/test.ts";
import { visitor, WEB, webImages } from "./support/web.ts";

const test = testWith({ operators: { application: {} }, images: webImages });
const patiently = { timeout: "90s", interval: 250 } as const;

test.concurrent("answers through its Service, and drops no request in a rollout", async ({
  client,
  kubectl,
  startPod,
  expect,
}) => {
  await client.create(Application, { metadata: { name: "shop" }, spec: { image: WEB.one, port: 8080, replicas: 2 } });
  const user = await visitor({ kubectl, startPod }, "http://shop:8080");
  await kubectl("wait", "application/shop", "--for=condition=Ready", "--timeout=90s");
  await user.sees("one");

  const answers = await user.during(async () => {
    await client.patch(Application, "shop", { spec: { image: WEB.two } });
    await eventually(async () => {
      const pods = await client.list(Pod, { labels: { app: "shop" } });
      expect(pods.map(({ spec }) => spec?.containers[0]?.image)).toEqual([WEB.two, WEB.two]);
    }, patiently);
  });
  expect(new Set(answers)).toEqual(new Set(["one", "two"]));
  expect(await client.get(Application, "shop")).toMatchObject({ status: { phase: "Running", availableReplicas: 2 } });
});

test.concurrent("is Failed with an image that cannot be pulled, and Running with a good one", async ({
  client,
  kubectl,
  startPod,
  expect,
}) => {
  const reaches = (phase: string) =>
    eventually(async () => expect((await client.get(Application, "shop"))?.status).toMatchObject({ phase }), patiently);
  const spec = { image: WEB.missing, port: 8080, progressDeadlineSeconds: 10 };
  await client.create(Application, { metadata: { name: "shop" }, spec });
  const user = await visitor({ kubectl, startPod }, "http://shop:8080");
  await reaches("Failed");

  await client.patch(Application, "shop", { spec: { image: WEB.one, progressDeadlineSeconds: 600 } });
  await reaches("Running");
  await user.sees("one");
});

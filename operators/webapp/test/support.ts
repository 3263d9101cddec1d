import { fileURLToPath } from "node:url";
import { conditionOf, type InputOf } from "trimtab";
import { type Cluster, eventually } from "trimtab/testing";
import { expect } from "vitest";
import { WebApp } from "../src/webapp.ts";

export const bundle = fileURLToPath(new URL("../dist/operator.mjs", import.meta.url));

export async function inNamespace(cluster: Cluster) {
  const namespace = await cluster.createNamespace();
  const client = cluster.client.with({ namespace });
  return {
    namespace,
    client,
    kubectl: (...args: string[]) => cluster.kubectl(["-n", namespace, ...args]),
    /** Through kubectl, as the older version. */
    submit: (spec: object, name = "web") =>
      cluster.kubectl(["-n", namespace, "apply", "--warnings-as-errors", "-f", "-"], {
        input: JSON.stringify({
          apiVersion: "webapp.example.com/v1alpha1",
          kind: "WebApp",
          metadata: { name },
          spec: { name: "Web", image: "example:1", ...spec },
        }),
      }),
    apply: (spec: Partial<InputOf<typeof WebApp>["spec"]> = {}, metadata = {}) =>
      client.apply(WebApp, {
        metadata: { name: "web", ...metadata },
        spec: { name: "Web", image: "example:1", ...spec },
      }),
    reaches: (reason: string, name = "web") =>
      eventually(
        async () => {
          const app = await client.get(WebApp, name);
          expect(conditionOf(app, "Ready")).toMatchObject({ reason, observedGeneration: app?.metadata.generation });
          return app as WebApp;
        },
        { timeout: "60s" },
      ),
  };
}

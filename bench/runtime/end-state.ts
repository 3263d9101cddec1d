// Shows that the contenders did the same work: every Application must end up like every other, in every trial.
import { isDeepStrictEqual } from "node:util";
import jsonPatch from "fast-json-patch";
import { Application } from "../../operators/application/src/application.ts";
import { Deployment, Service } from "../../src/kinds.ts";
import type { KubeObject } from "../../src/object/metadata.ts";
import type { Plane } from "./control-plane.ts";
import { listAll } from "./observer.ts";

/** What the server allocates or the clock decides, and the labels by which Trimtab finds its children. */
const INCIDENTAL = /^(clusterIPs?|lastTransitionTime|shard|trimtab\.dev\/.*)$/;

export interface Stored {
  readonly applications: readonly Application[];
  readonly deployments: readonly Deployment[];
  readonly services: readonly Service[];
}

export async function readStored(plane: Plane): Promise<Stored> {
  const [applications, deployments, services] = await Promise.all([
    listAll(plane, Application),
    listAll(plane, Deployment),
    listAll(plane, Service, "component!=apiserver"),
  ]);
  return { applications, deployments, services };
}

/** Holds the first state that it sees, and throws at any that differs. */
export class EndStateCheck {
  #first: { readonly by: string; readonly state: object } | undefined;

  check(by: string, size: number, stored: Stored): void {
    for (const [plural, { length }] of Object.entries(stored)) {
      if (length !== size) throw new Error(`${by} left ${length} ${plural}, not ${size}.`);
    }
    const [deployments, services] = [byName(stored.deployments), byName(stored.services)];
    for (const app of stored.applications) {
      const { name } = app.metadata;
      this.checkOne(by, app, deployments.get(name), services.get(name));
    }
  }

  checkOne(by: string, app: Application, deployment?: Child, service?: Child): void {
    const state = stateOf(app, deployment, service);
    this.#first ??= { by, state };
    if (isDeepStrictEqual(state, this.#first.state)) return;
    const changes = jsonPatch.compare(this.#first.state, state).map((change) => JSON.stringify(change));
    const { name } = app.metadata;
    throw new Error(`${by} left ${name} in another state than ${this.#first.by} did:\n${changes.join("\n")}`);
  }
}

type Child = KubeObject & { readonly spec?: unknown };

function byName(children: readonly Child[]): Map<string, Child> {
  return new Map(children.map((child) => [child.metadata.name, child]));
}

/** With a placeholder wherever a value is rightly the Application's own. */
function stateOf({ metadata, spec, status }: Application, deployment?: Child, service?: Child): object {
  const essence = (child?: Child): object | undefined =>
    child && { labels: child.metadata.labels, owners: child.metadata.ownerReferences, spec: child.spec };
  const state = { status, deployment: essence(deployment), service: essence(service) };
  const text = JSON.stringify(state, (key, value) => {
    if (key === "observedGeneration" && value === metadata.generation) return "GENERATION";
    return INCIDENTAL.test(key) ? undefined : value;
  });
  return JSON.parse(
    text.replaceAll(metadata.name, "NAME").replaceAll(metadata.uid, "UID").replaceAll(`"${spec.image}"`, '"IMAGE"'),
  );
}

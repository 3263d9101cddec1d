// What the API server shows of a contender's work. It is the same for all, and sends nothing while it waits.
import { Application } from "../../operators/application/src/application.ts";
import { Deployment } from "../../src/kinds.ts";
import type { Kind, ObjectOf } from "../../src/object/kind.ts";
import { Changes } from "./changes.ts";
import type { Plane } from "./control-plane.ts";
import { sumOf } from "./prometheus.ts";

const WRITE = /verb="(POST|PUT|PATCH|APPLY|DELETE)"/;
const WORKLOAD = /resource="(applications|deployments|services|ingresses|events)"/;

export interface ServerCounts {
  /** Refused ones too. */
  readonly writes: number;
  readonly conflicts: number;
  readonly serverCpuSeconds: number;
}

/** Returns a function that says what the API server has done since. */
export async function countFromNow(plane: Plane): Promise<() => Promise<ServerCounts>> {
  const before = await plane.metrics();
  return async () => {
    const after = await plane.metrics();
    const growth = (name: string, ...labels: RegExp[]): number =>
      sumOf(after, name, ...labels) - sumOf(before, name, ...labels);
    const writes = (...labels: RegExp[]): number => growth("apiserver_request_total", WRITE, ...labels);
    return {
      writes: writes(WORKLOAD),
      conflicts: writes(WORKLOAD, /code="409"/),
      serverCpuSeconds: growth("process_cpu_seconds_total"),
    };
  };
}

/** Every object of a kind, from the API server's cache. */
export async function listAll<K extends Kind>(
  { backend }: Plane,
  kind: K,
  labelSelector?: string,
): Promise<ObjectOf<K>[]> {
  const list = await backend.send({ verb: "list", kind, query: { resourceVersion: "0", labelSelector } });
  return (list as { items: ObjectOf<K>[] }).items;
}

export interface EditTimes {
  readonly sentAt: number;
  readonly childWrittenAt: number;
}

export class Observer {
  readonly #plane: Plane;
  readonly #applications: Changes<typeof Application>;
  #deployments: Changes<typeof Deployment> | undefined;
  #edits = 0;

  private constructor(plane: Plane, applications: Changes<typeof Application>) {
    this.#plane = plane;
    this.#applications = applications;
  }

  static async of(plane: Plane): Promise<Observer> {
    return new Observer(plane, await Changes.of(plane, Application));
  }

  /** The time when the last of `size` Applications has its status, which each contender writes after the children. */
  converged(size: number): Promise<number> {
    const done = new Set<string>();
    return this.#applications.when((app) => isObserved(app) && done.add(app.metadata.name).size === size);
  }

  /** Changes an Application's image, and resolves once its Deployment and its status have followed. */
  async edit(name: string): Promise<EditTimes> {
    // Opened late, so that converging is not charged for it.
    this.#deployments ??= await Changes.of(this.#plane, Deployment);
    const image = `registry.example.com/shop:edit-${++this.#edits}`;
    const child = this.#deployments.when(({ spec }) => spec?.template.spec?.containers[0]?.image === image);
    const status = this.#applications.when((app) => app.spec.image === image && isObserved(app));
    const sentAt = performance.now();
    await this.#plane.client.patch(Application, name, { spec: { image } });
    const [childWrittenAt] = await Promise.all([child, status]);
    return { sentAt, childWrittenAt };
  }
}

function isObserved({ metadata, status }: Application): boolean {
  return status?.observedGeneration === metadata.generation;
}

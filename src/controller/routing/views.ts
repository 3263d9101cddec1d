// A controller's declarations (`owns`, `reads` and so on), turned into the informers that cache them.
import { messageOf } from "../../base/errors.ts";
import { type Caches, kindId } from "../../cache/caches.ts";
import type { Informer } from "../../cache/informer.ts";
import { type Index, type Query, queryFor } from "../../cache/query.ts";
import { trimmed } from "../../cache/selection.ts";
import type { Change } from "../../cache/store.ts";
import { isSecret, type Kind } from "../../object/kind.ts";
import { type KubeObject, keyOf, type ObjectKey } from "../../object/metadata.ts";
import { type Requirement, requirementsOf } from "../../object/selector.ts";
import { isResource, selectableFieldsOf } from "../../resource/resource.ts";
import { isOfOtherOperator, OWNER_LABEL } from "../children/ownership.ts";
import type { ControllerDefinition, Role } from "../define-controller.ts";
import type { Connection, Environment } from "../environment.ts";
import { isMetadataOnly, type ListFilter, type Watch, type WatchOptions } from "../watch.ts";
import { Readers } from "./subscriptions.ts";

let viewCount = 0;

/** One declaration's part of a cluster's caches: an informer for each namespace that it covers. */
export class View {
  readonly kind: Kind;
  readonly role: Role;
  readonly options: WatchOptions<KubeObject>;
  readonly labels: readonly Requirement[];
  /** Which of the objects with those labels are not part of the view. */
  readonly ignores: ((object: KubeObject) => boolean) | undefined;
  readonly metadataOnly: boolean;
  readonly informers: readonly Informer[];
  /** The subscriptions to this kind, which all views of the kind have in common. */
  readonly readers: Readers;
  readonly #indexes = new Map<string, Index>();

  constructor(
    { watched: kind, options, role }: Watch & { role: Role },
    readers: Readers,
    caches: Caches,
    env: Environment,
  ) {
    this.readers = readers;
    this.kind = kind;
    this.role = role;
    this.options = options;
    this.labels = [
      ...requirementsOf(options.labels),
      ...(role === "owns" ? requirementsOf(OWNER_LABEL) : []),
      ...(role === "owns" || role === "primary" ? env.shard : []),
    ];
    this.ignores = role === "owns" ? (object): boolean => isOfOtherOperator(object, env.operatorName) : undefined;
    this.metadataOnly = isMetadataOnly(kind) || (isSecret(kind) && role !== "owns" && role !== "primary");
    const namespaces = options.namespace ? [options.namespace] : env.namespaces;
    this.informers = (kind.scope === "Cluster" || namespaces.length === 0 ? [undefined] : namespaces).map((namespace) =>
      caches.informer({
        kind,
        namespace,
        labels: this.labels,
        fields: options.fields,
        ignores: this.ignores,
        metadataOnly: this.metadataOnly,
        onDemand: isOnDemand(kind, options, role) && !this.metadataOnly,
        managedFields: role === "owns" || role === "shares",
        optional: options.optional ?? false,
      }),
    );
    for (const { bodies } of this.informers) bodies?.keepWhile((object) => readers.has(object));
    // Stores are shared, and two declarations may mean different things by one index name.
    const prefix = `view${++viewCount}`;
    for (const [name, valuesOf] of Object.entries(options.indexes ?? {})) {
      const safely = (object: KubeObject): readonly string[] => {
        try {
          return [valuesOf(object) ?? []].flat();
        } catch (error) {
          env.log.error(`The index "${name}" failed on ${kind.kind} ${keyOf(object.metadata)}: ${messageOf(error)}`);
          return [];
        }
      };
      this.#indexes.set(name, { name: `${prefix}:${name}`, valuesOf: safely });
    }
  }

  get filtered(): boolean {
    return this.labels.length > 0 || this.options.fields !== undefined;
  }

  covers(namespace: string | undefined): boolean {
    return this.informers.some(({ selection }) => !selection.namespace || selection.namespace === namespace);
  }

  hasIndex(name: string): boolean {
    return this.#indexes.has(name);
  }

  get(key: ObjectKey): KubeObject | undefined {
    const text = keyOf(key);
    for (const { store } of this.informers) {
      const object = store.get(text);
      if (object) return object;
    }
    return undefined;
  }

  list(query: Query): KubeObject[] {
    const lists = this.informers.map(({ store }) => store.list(query));
    return lists.length === 1 ? (lists[0] as KubeObject[]) : lists.flat();
  }

  /** Holds an object that came from the server in the place of its stub. */
  fill(object: KubeObject): void {
    for (const { selection, bodies } of this.informers) {
      if (!selection.namespace || selection.namespace === object.metadata.namespace)
        bodies?.fetched(trimmed(selection, object));
    }
  }

  queryFor(filter: ListFilter): Query {
    const namespace = this.kind.scope === "Cluster" ? undefined : filter.namespace;
    const labels = requirementsOf(filter.labels);
    const { fields } = filter;
    for (const [path, value] of Object.entries(fields ?? {})) {
      if (typeof value !== "string") throw new TypeError(`The value for the field "${path}" must be text.`);
      if (selectableFieldsOf(this.kind).includes(path)) continue;
      throw new TypeError(
        `${this.kind.kind} cannot be listed by "${path}". Add it to a resource's selectableFields, or declare an index: watch(${this.kind.kind}, { indexes }).`,
      );
    }
    if (!filter.index) return queryFor(namespace, labels, fields);
    const [name, value] = filter.index;
    const index = this.#indexes.get(name);
    if (index) return { index, value, namespace, labels, fields };
    throw new TypeError(`${this.kind.kind} has no index "${name}". Declare it: watch(${this.kind.kind}, { indexes }).`);
  }
}

/** Nothing limits such a view to the operator's business, and no function of the author's looks at every object. */
function isOnDemand(kind: Kind, options: WatchOptions<KubeObject>, role: Role): boolean {
  const { namespace, labels, fields, indexes, wakeOn, wakes } = options;
  const isOurs = role === "primary" || role === "owns" || isResource(kind);
  return !isOurs && !namespace && !labels && !fields && !indexes && !wakeOn && !wakes;
}

/** All of one controller's views of one cluster. */
export class ClusterViews {
  readonly connection: Connection;
  readonly views: View[] = [];
  /** Views of other kinds, whose changes go where those of these views do. */
  readonly alike: (watches: ControllerDefinition["watches"], connection: Connection) => ClusterViews;
  readonly #controllerName: string;
  readonly #kinds = new Map<string, { readonly views: View[]; readonly readers: Readers }>();

  constructor(
    definition: Pick<ControllerDefinition, "name" | "watches">,
    connection: Connection,
    env: Environment,
    onChange: (view: View, change: Change) => void,
  ) {
    this.connection = connection;
    this.#controllerName = definition.name;
    this.alike = (watches, other): ClusterViews =>
      new ClusterViews({ name: definition.name, watches }, other, env, onChange);
    for (const watch of definition.watches) {
      // The resources themselves are only in the operator's own cluster.
      if (watch.role === "primary" && connection.name) continue;
      const kind = this.#kinds.get(kindId(watch.watched)) ?? { views: [], readers: new Readers() };
      this.#kinds.set(kindId(watch.watched), kind);
      const view = new View(watch, kind.readers, connection.caches, env);
      kind.views.push(view);
      this.views.push(view);
      for (const informer of view.informers) informer.onChange((change) => onChange(view, change));
    }
  }

  /** The views of a kind, and the subscriptions to it. Throws if the kind was not declared. */
  declared(kind: Kind): { readonly views: readonly View[]; readonly readers: Readers } {
    return this.#kinds.get(kindId(kind)) ?? this.#undeclared(kind, "reads");
  }

  find(kind: Kind, role: Role): View | undefined {
    return this.#kinds.get(kindId(kind))?.views.find((view) => view.role === role);
  }

  /** Like `find`, but throws if the kind was not declared in that role. */
  view(kind: Kind, role: Role): View {
    return this.find(kind, role) ?? this.#undeclared(kind, role);
  }

  #undeclared({ kind }: Kind, role: Role): never {
    throw new TypeError(`Controller "${this.#controllerName}" has not declared ${kind}. Add it: ${role}: [${kind}].`);
  }
}

// The kinds that a cluster serves.
import { UsageError } from "../base/errors.ts";
import { groupOf, type Kind, resourceName } from "../object/kind.ts";
import type { Backend } from "./backend.ts";
import { ApiError, hasCode } from "./errors.ts";

interface ServedKind extends Kind {
  readonly verbs: readonly string[];
  readonly shortNames: readonly string[];
}

interface Discovery {
  /** Each in the most preferred version that has it, Kubernetes' own first. */
  readonly kinds: readonly ServedKind[];
  /** API versions that did not answer, as when an aggregated server is down. */
  readonly silent: readonly string[];
}

interface Group {
  readonly versions: readonly { readonly groupVersion: string }[];
}

interface ApiResource extends Pick<Partial<ServedKind>, "verbs" | "shortNames"> {
  readonly name: string;
  readonly kind: string;
  readonly namespaced: boolean;
}

const KINDS: Kind = {
  apiVersion: "v1",
  kind: "APIResource",
  group: "",
  version: "v1",
  plural: "kinds",
  scope: "Cluster",
};

/** Every API version, with the most preferred of each group first. */
export async function servedVersions(backend: Backend): Promise<string[]> {
  const { groups } = (await backend.send({ verb: "get", kind: KINDS, path: "/apis" })) as { groups: Group[] };
  return ["v1", ...groups.flatMap(({ versions }) => versions.map(({ groupVersion }) => groupVersion))];
}

/** Empty if the server does not have the API version. */
export async function servedKinds(backend: Backend, apiVersion: string): Promise<ServedKind[]> {
  const [group, version] = [groupOf(apiVersion), apiVersion.replace(/^.*\//, "")];
  const path = `${group ? "/apis" : "/api"}/${apiVersion}`;
  const { resources } = (await backend.send({ verb: "get", kind: KINDS, path }).catch((error) => {
    if (!hasCode(error, 404)) throw error;
    return {};
  })) as { resources?: ApiResource[] };
  return (resources ?? [])
    .filter(({ name }) => !name.includes("/"))
    .map(({ name: plural, kind, namespaced, verbs, shortNames = [] }) => {
      const scope = namespaced ? "Namespaced" : "Cluster";
      return { apiVersion, group, version, kind, plural, scope, verbs: verbs ?? [], shortNames };
    });
}

export async function discover(backend: Backend): Promise<Discovery> {
  const apiVersions = await servedVersions(backend);
  const silent: string[] = [];
  const lists = await Promise.all(
    apiVersions.map(async (apiVersion) => {
      try {
        return await servedKinds(backend, apiVersion);
      } catch (error) {
        if (!(error instanceof ApiError)) throw error;
        silent.push(apiVersion);
        return [];
      }
    }),
  );
  const kinds = new Map<string, ServedKind>();
  for (const kind of lists.flat()) if (!kinds.has(resourceName(kind))) kinds.set(resourceName(kind), kind);
  return { kinds: [...kinds.values()], silent };
}

/** Kinds whose objects are stored, and so can have an owner. Events are many, and nobody's children. */
export function storedKinds({ kinds }: Discovery): ServedKind[] {
  return kinds.filter(({ kind, verbs }) => kind !== "Event" && verbs.includes("list") && verbs.includes("delete"));
}

/** Finds a kind by its name, plural or short name, each with `.GROUP` or without. */
export function findKind({ kinds }: Discovery, word: string): ServedKind {
  const matches = kinds.filter(({ kind, plural, shortNames, group }) =>
    [kind.toLowerCase(), plural, ...shortNames].some((name) => [name, `${name}.${group}`].includes(word.toLowerCase())),
  );
  const [first] = matches;
  if (!first)
    throw new UsageError(
      `This cluster has no kind "${word}". If it is yours, run \`trimtab install\`, or check the context.`,
    );
  // The core group has no name by which to choose it.
  if (matches.length === 1 || first.group === "") return first;
  throw new UsageError(`"${word}" can mean several kinds. Write one of: ${matches.map(resourceName).join(", ")}.`);
}

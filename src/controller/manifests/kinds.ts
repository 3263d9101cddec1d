// Finds the plural and scope of a kind, and whether the controller may touch it.
import { servedKinds, servedVersions } from "../../client/discovery.ts";
import { hasCode } from "../../client/errors.ts";
import { groupOf, isBuiltIn, type Kind } from "../../object/kind.ts";
import { keyOf, type ObjectKey } from "../../object/metadata.ts";
import { TerminalError } from "../outcome.ts";
import type { ControllerParts, Run, Visit } from "../run/run.ts";
import type { Entry } from "./inventory.ts";
import type { KindRule } from "./types.ts";

/** Only these are remembered between runs. A CRD can change at any time, and we may have no right to watch for that. */
const builtInKinds = new WeakMap<ControllerParts, Map<string, Kind>>();

/** One run's questions to the server. It asks once about each API version. */
export class Discovery {
  readonly #visit: Visit;
  readonly #kinds = new Map<string, readonly Kind[]>();
  #versions: string[] | undefined;

  constructor(visit: Visit) {
    this.#visit = visit;
  }

  async find(apiVersion: string, name: string): Promise<Kind | undefined> {
    const { controller } = this.#visit.run;
    const known = builtInKinds.get(controller) ?? new Map<string, Kind>();
    builtInKinds.set(controller, known);
    const id = `${apiVersion} ${name}`;
    // An aggregated server that is down must not hold up the other objects, which may be what brings it back.
    const ifDown = (error: unknown): undefined => {
      if (!hasCode(error, 503) || isBuiltIn({ group: groupOf(apiVersion) })) throw error;
      this.#kinds.set(apiVersion, []);
      return undefined;
    };
    const kind = known.get(id) ?? (await this.#ask(apiVersion, name).catch(ifDown));
    if (kind && isBuiltIn(kind)) known.set(id, kind);
    return kind;
  }

  /** In whichever version the server has now. The one that an object was applied in may be gone. */
  async findAny({ group, kind: name }: Entry): Promise<Kind | undefined> {
    this.#versions ??= await servedVersions(this.#visit.backend);
    for (const apiVersion of this.#versions.filter((each) => groupOf(each) === group)) {
      const kind = await this.#ask(apiVersion, name);
      if (kind) return kind;
    }
    return undefined;
  }

  async #ask(apiVersion: string, name: string): Promise<Kind | undefined> {
    const kinds = this.#kinds.get(apiVersion) ?? (await servedKinds(this.#visit.backend, apiVersion));
    this.#kinds.set(apiVersion, kinds);
    return kinds.find(({ kind }) => kind === name);
  }
}

/** The operator may have other rights than the declared ones, as to its Lease. Manifests must not reach those. */
export function checkAllowed({ controller }: Run, kind: Kind, key: ObjectKey): void {
  const { kinds } = controller.definition.applies?.["~settings"] ?? {};
  if (!kinds) return;
  const covers = ({ group, plural, scope = "Namespaced" }: KindRule): boolean =>
    scope === kind.scope && [kind.group, "*"].includes(group) && [kind.plural, "*"].includes(plural);
  const title = `${kind.kind} ${keyOf(key)}`;
  if (!kinds.some(covers)) {
    const rule = `{ group: "${kind.group}", plural: "${kind.plural}", scope: "${kind.scope}" }`;
    throw new TerminalError(
      "KindNotAllowed",
      `Controller "${controller.definition.name}" may not apply or remove ${title}. To allow that, add ${rule} to its kinds.`,
    );
  }
  const { namespaces } = controller.env;
  if (key.namespace && namespaces.length > 0 && !namespaces.includes(key.namespace))
    throw new TerminalError("NamespaceNotWatched", `${title} is outside the namespaces that this operator watches.`);
}

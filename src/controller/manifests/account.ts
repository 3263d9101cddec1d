// The ServiceAccount that a resource's manifests are applied as. It comes from the declaration at each run, and is
// never stored, because whoever writes the resource can also write its annotations.
import { ApiError, hasCode } from "../../client/errors.ts";
import { ServiceAccount } from "../../kinds/core.ts";
import type { ObjectKey } from "../../object/metadata.ts";
import { DNS_SUBDOMAIN } from "../../object/names.ts";
import { TerminalError, WaitError } from "../outcome.ts";
import type { Run } from "../run/run.ts";

export type Account = Required<ObjectKey>;

export function isAccountName(name: unknown): name is string {
  return typeof name === "string" && name.length <= 253 && DNS_SUBDOMAIN.test(name);
}

/** Undefined only for a controller that declares `kinds`, and so acts as itself. */
export function accountOf({ controller, resource }: Run): Account | undefined {
  const declared = controller.definition.applies?.["~settings"].serviceAccount;
  if (declared === undefined || typeof declared === "object") return declared;
  const own = resource.metadata.namespace;
  const given = typeof declared === "string" ? declared : declared(resource);
  const { name, namespace = own } = typeof given === "object" && given ? given : { name: given };
  if (!isAccountName(name) || !isAccountName(namespace)) {
    const what = own ? "a valid name" : "a valid name and namespace";
    throw new TerminalError("InvalidServiceAccount", `The ServiceAccount that applies the manifests needs ${what}.`);
  }
  if (own && namespace !== own)
    throw new TerminalError(
      "InvalidServiceAccount",
      `The ServiceAccount must be in this resource's namespace, ${own}.`,
    );
  return { name, namespace };
}

/** The API server lets us impersonate an account that has been deleted, so we have to ask. */
export async function exists(run: Run, account: Account): Promise<boolean> {
  try {
    await run.home.backend.send({ verb: "get", kind: ServiceAccount, ...account, metadataOnly: true });
    return true;
  } catch (error) {
    if (hasCode(error, 404)) return false;
    throw error;
  }
}

/** The server has refused the account something, as opposed to refusing the operator the account. */
export function isRefusalOfAccount(error: unknown): error is ApiError {
  if (!(error instanceof ApiError) || error.code !== 403 || / cannot impersonate /.test(error.message)) return false;
  return !error.causes.some(({ reason }) => reason === "NamespaceTerminating");
}

/** What an account may not do is no fault of the operator's, and a quick retry would not help. */
export function asWait(error: unknown, account: Account | undefined, wayOut = ""): unknown {
  if (!account || !isRefusalOfAccount(error)) return error;
  return new WaitError("Forbidden", `${error.message.replace(/\.?$/, ".")}${wayOut && ` ${wayOut}`}`);
}

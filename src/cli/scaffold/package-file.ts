import { messageOf, UsageError } from "../../base/errors.ts";
import { exists, type Plan } from "./plan.ts";

/** The parts of a project's package.json that scaffolding uses. */
export interface PackageFile {
  readonly name?: string;
  readonly type?: string;
  readonly scripts?: Readonly<Record<string, string>>;
  readonly dependencies?: Readonly<Record<string, string>>;
  readonly devDependencies?: Readonly<Record<string, string>>;
  readonly trimtab?: { readonly domain?: string };
}

export function readPackageFile(plan: Plan): PackageFile {
  if (!exists("package.json")) return {};
  try {
    return { ...JSON.parse(plan.read("package.json")) };
  } catch (error) {
    throw new UsageError(`package.json cannot be read: ${messageOf(error)}. Correct it, and try again.`);
  }
}

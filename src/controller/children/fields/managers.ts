// Which entries of a child's `managedFields` are ours.
import type { ManagedFields } from "../../../object/metadata.ts";

/** The field manager of `plain-writes.ts`. It has a name of its own, so that an author's patch does not join its entry. */
export function creatorOf(manager: string): string {
  return `${manager.slice(0, 100)}/create`;
}

export function isAppliedBy(manager: string, entry: ManagedFields): boolean {
  return entry.manager === manager && entry.operation === "Apply" && !entry.subresource;
}

export function isCreatedBy(manager: string, entry: ManagedFields): boolean {
  return entry.manager === creatorOf(manager);
}

export function isDeclaredBy(manager: string, entry: ManagedFields): boolean {
  return isAppliedBy(manager, entry) || isCreatedBy(manager, entry);
}

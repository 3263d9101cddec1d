// The server's rules for the metadata of every kind.

import type { StatusCause } from "../../client/status.ts";
import { isBuiltIn, type Kind } from "../../object/kind.ts";
import type { Metadata } from "../../object/metadata.ts";
import { DNS_SUBDOMAIN } from "../../object/names.ts";
import { requirementsOf } from "../../object/selector.ts";

export function metadataCauses(kind: Kind, next: Metadata, live: Metadata | undefined): StatusCause[] {
  const causes: StatusCause[] = [];
  const fail = (field: string, reason: string, message: string): void => {
    causes.push({ field: `metadata.${field}`, reason: `FieldValue${reason}`, message });
  };
  if (!next.name) fail("name", "Required", "Required value: name or generateName is required");
  else if (!isBuiltIn(kind) && (next.name.length > 253 || !DNS_SUBDOMAIN.test(next.name))) {
    fail("name", "Invalid", `Invalid value: "${next.name}": must be a lowercase RFC 1123 subdomain`);
  }
  for (const [key, value] of Object.entries(next.labels ?? {})) {
    if (!isLabel(key, value)) fail("labels", "Invalid", `Invalid value: "${key}=${value}": not a valid label`);
  }
  if ((next.ownerReferences ?? []).filter(({ controller }) => controller).length > 1) {
    fail("ownerReferences", "Invalid", "Invalid value: Only one reference can have Controller set to true");
  }
  if (live && next.uid !== live.uid) fail("uid", "Invalid", `Invalid value: "${next.uid}": field is immutable`);
  if (live?.deletionTimestamp && next.finalizers?.some((name) => !live.finalizers?.includes(name))) {
    fail("finalizers", "Forbidden", "Forbidden: no new finalizers can be added if the object is being deleted");
  }
  return causes;
}

function isLabel(key: string, value: string): boolean {
  try {
    requirementsOf({ [key]: value });
    return true;
  } catch {
    return false;
  }
}

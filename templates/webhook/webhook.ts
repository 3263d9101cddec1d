import { defineWebhook } from "trimtab";
import { __Type__ } from "__module__";

export const __kind__Webhook = defineWebhook(__Type__, {
  objectSelector: { "__label__": "true" }, // if builtIn
  // if defaulting {
  default({ metadata }): void {
    metadata.labels = { environment: "development", ...metadata.labels };
  },
  // }
  // if validation {
  // An update of only labels or annotations is not validated, so a rule about those would not hold. // if ours
  validate({ metadata }, ctx): void {
    if (metadata.name?.startsWith("system-")) ctx.deny("metadata.name", "must not start with system-");
  },
  // }
});

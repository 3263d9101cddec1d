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
  validate({ metadata }, ctx): void {
    const environment = metadata.labels?.environment;
    if (environment && !["development", "production"].includes(environment)) {
      ctx.deny("metadata.labels.environment", "must be development or production");
    }
  },
  // }
});

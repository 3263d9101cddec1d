import type { VerifySettings } from "trimtab/testing";

export default {
  // verify runs on the real clock, so a run that fell due would make two scenarios differ.
  values: { "spec.schedule": ["0 6 2 7 *"] },
} satisfies VerifySettings;

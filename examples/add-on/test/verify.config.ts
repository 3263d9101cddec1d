import type { VerifySettings } from "trimtab/testing";

export default {
  exempt: [{ kind: "AddOn", checks: ["neighbours"], reason: "A cluster has room for one copy of the bundle's CRD." }],
} satisfies VerifySettings;

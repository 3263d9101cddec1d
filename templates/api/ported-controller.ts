import { defineController, type Result, TerminalError } from "trimtab";
import { __Type__ } from "./__file__.ts";

export const __kind__Controller = defineController(__Type__, {
  // RBAC and watches follow from this list. Kinds that you only look at go under `reads`.
  owns: [],
  status: "__most__", // if isLimited

  // Runs whenever the resource or one of its children changes, so it must be safe to repeat.
  async reconcile(): Promise<Result> {
    // Returning would report resources as ready while nothing looks after them.
    throw new TerminalError("NotPorted", "This controller does nothing yet.");
  },
  // if hasRequired {

  // The CRD refuses a status without these fields, even that of a run that failed.
  __summarize__,
  // }
});

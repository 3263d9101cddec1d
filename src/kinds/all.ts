import type { Kind } from "../object/kind.ts";
import * as admission from "./admission.ts";
import * as apiextensions from "./apiextensions.ts";
import * as apiregistration from "./apiregistration.ts";
import * as apps from "./apps.ts";
import * as autoscaling from "./autoscaling.ts";
import * as batch from "./batch.ts";
import * as certificates from "./certificates.ts";
import * as coordination from "./coordination.ts";
import * as core from "./core.ts";
import * as discovery from "./discovery.ts";
import * as events from "./events.ts";
import * as flowcontrol from "./flowcontrol.ts";
import * as networking from "./networking.ts";
import * as node from "./node.ts";
import * as policy from "./policy.ts";
import * as rbac from "./rbac.ts";
import * as resource from "./resource.ts";
import * as scheduling from "./scheduling.ts";
import * as storage from "./storage.ts";

/** Every built-in kind, by its name in `trimtab/kinds`. For tools: an operator imports only those that it uses. */
export const BUILT_IN_KINDS: Readonly<Record<string, Kind>> = {
  ...admission,
  ...apiextensions,
  ...apiregistration,
  ...apps,
  ...autoscaling,
  ...batch,
  ...certificates,
  ...coordination,
  ...core,
  ...discovery,
  ...events,
  ...flowcontrol,
  ...networking,
  ...node,
  ...policy,
  ...rbac,
  ...resource,
  ...scheduling,
  ...storage,
};

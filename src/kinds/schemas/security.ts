import type { IPodSecurityContext } from "kubernetes-models/v1/PodSecurityContext";
import type { ISecurityContext } from "kubernetes-models/v1/SecurityContext";
import * as z from "zod";
import { type Embedded, flag, optional, requiredText, text, texts } from "./fields.ts";

/** The privileges of one container. */
export function securityContext(): Embedded<ISecurityContext> {
  return z.object({
    ...sharedFields(),
    allowPrivilegeEscalation: flag("Whether a process may gain more privileges than its parent."),
    privileged: flag("Gives the container nearly all the powers of root on the node."),
    readOnlyRootFilesystem: flag("Makes the image's own files read-only."),
    procMount: optional(z.enum(["Default", "Unmasked"]), "Whether sensitive parts of /proc are hidden."),
    capabilities: optional(
      z.object({ add: texts("Capabilities to grant."), drop: texts("Capabilities to take away, or ALL.") }),
      "Changes to the container runtime's set of Linux capabilities.",
    ),
  });
}

/** The privileges of all of a pod's containers. */
export function podSecurityContext(): Embedded<IPodSecurityContext> {
  const sysctl = z.object({ name: requiredText("The parameter's name."), value: z.string().describe("Its value.") });
  return z.object({
    ...sharedFields(),
    fsGroup: optional(unixId(), "A group that owns the pod's volumes, and that its processes join."),
    fsGroupChangePolicy: optional(z.enum(["Always", "OnRootMismatch"]), "When a volume's files are given to fsGroup."),
    supplementalGroups: optional(z.array(unixId()), "More groups for the processes to join."),
    supplementalGroupsPolicy: optional(z.enum(["Merge", "Strict"]), "Whether the groups in the image are joined too."),
    seLinuxChangePolicy: optional(z.enum(["MountOption", "Recursive"]), "How volumes get their SELinux label."),
    sysctls: optional(z.array(sysctl), "Kernel parameters to set for the pod."),
  });
}

type SharedName = keyof ISecurityContext & keyof IPodSecurityContext;

function sharedFields(): { [Name in SharedName]: z.ZodOptional<Embedded<NonNullable<ISecurityContext[Name]>>> } {
  const profile = z.object({
    type: z
      .enum(["RuntimeDefault", "Localhost", "Unconfined"])
      .describe("The runtime's profile, one on the node, or none."),
    localhostProfile: text("Which profile on the node, when the type is Localhost."),
  });
  return {
    runAsUser: optional(unixId(), "The user id to run as; the image's if unset."),
    runAsGroup: optional(unixId(), "The group id to run as."),
    runAsNonRoot: flag("Refuses to start a container that would run as root."),
    seccompProfile: optional(profile, "Limits the system calls that processes may make."),
    appArmorProfile: optional(profile, "The AppArmor profile to run under."),
    seLinuxOptions: optional(
      z.object({
        user: text("The label's user."),
        role: text("The label's role."),
        type: text("The label's type."),
        level: text("The label's level."),
      }),
      "The SELinux label to run with.",
    ),
    windowsOptions: optional(
      z.object({
        gmsaCredentialSpec: text("The contents of a GMSA credential spec."),
        gmsaCredentialSpecName: text("The name of a GMSA credential spec."),
        hostProcess: flag("Runs the container as a process of the host."),
        runAsUserName: text("The Windows user to run as."),
      }),
      "Settings for Windows nodes.",
    ),
  };
}

function unixId(): z.ZodNumber {
  return z.int32().min(0);
}

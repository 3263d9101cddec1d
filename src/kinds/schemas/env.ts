import type { IEnvFromSource } from "kubernetes-models/v1/EnvFromSource";
import type { IEnvVar } from "kubernetes-models/v1/EnvVar";
import type { IObjectFieldSelector } from "kubernetes-models/v1/ObjectFieldSelector";
import type { IResourceFieldSelector } from "kubernetes-models/v1/ResourceFieldSelector";
import * as z from "zod";
import { atomic, quantity } from "../../resource/schema/helpers.ts";
import { type Embedded, flag, optional, requiredText, text } from "./fields.ts";

/** One environment variable of a container. */
export function envVar(): Embedded<IEnvVar> {
  const keyOf = (kind: string): Embedded<{ name: string; key: string; optional?: boolean } | undefined> =>
    optional(
      atomic(
        z.object({
          name: requiredText(`The name of the ${kind}.`),
          key: requiredText("The key to read."),
          optional: flag(`Start the container even if the ${kind} or the key is missing.`),
        }),
      ),
      `A key of a ${kind} in the same namespace.`,
    );
  const fileKey = z.object({
    volumeName: requiredText("The volume that holds the file."),
    path: requiredText("The file's path in the volume."),
    key: requiredText("The variable to read from the file."),
    optional: flag("Start the container even if the file or the key is missing."),
  });
  return z.object({
    name: requiredText("The variable's name."),
    value: text("Its value, in which $(NAME) stands for an earlier variable."),
    valueFrom: optional(
      z.object({
        configMapKeyRef: keyOf("ConfigMap"),
        secretKeyRef: keyOf("Secret"),
        fieldRef: podField().optional(),
        resourceFieldRef: containerResource().optional(),
        fileKeyRef: optional(atomic(fileKey), "A variable in a file. The cluster must have the EnvFiles feature on."),
      }),
      "Where to read the value, in place of giving it. Set one source.",
    ),
  });
}

/** A ConfigMap or Secret whose keys all become environment variables. */
export function envFromSource(): Embedded<IEnvFromSource> {
  const source = (kind: string): Embedded<{ name: string; optional?: boolean } | undefined> =>
    optional(
      z.object({
        name: requiredText(`The name of the ${kind}.`),
        optional: flag(`Start the container even if the ${kind} is missing.`),
      }),
      `A ${kind} in the same namespace.`,
    );
  return z.object({
    prefix: text("Put before each key to make the variable's name."),
    configMapRef: source("ConfigMap"),
    secretRef: source("Secret"),
  });
}

export function podField(): Embedded<IObjectFieldSelector> {
  return atomic(
    z.object({
      apiVersion: text("The version of the Pod schema that the path is in; v1 if unset."),
      fieldPath: requiredText("The field, such as metadata.name or status.podIP."),
    }),
  ).describe("A field of the pod.");
}

export function containerResource(): Embedded<IResourceFieldSelector> {
  return atomic(
    z.object({
      containerName: text("The container to read from. A volume must name one."),
      resource: requiredText("The amount, such as limits.memory or requests.cpu."),
      divisor: optional(quantity(), "The unit to count it in; 1 if unset."),
    }),
  ).describe("A request or limit of a container.");
}

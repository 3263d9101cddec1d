// Manifests for the tests of `ctx.applyManifests`.
import { defineKind } from "trimtab";

export function gadgetKind(group: string, version = "v1") {
  return defineKind({ group, version, kind: "Gadget", plural: "gadgetry" });
}

/** The last version is the one that is stored, and the only one that is served. No rule would guess the plural. */
export function gadgetCrd(group: string, versions = ["v1"], scope = "Namespaced") {
  const schema = { openAPIV3Schema: { type: "object", "x-kubernetes-preserve-unknown-fields": true } };
  return {
    apiVersion: "apiextensions.k8s.io/v1",
    kind: "CustomResourceDefinition",
    metadata: { name: `gadgetry.${group}` },
    spec: {
      group,
      scope,
      names: { kind: "Gadget", plural: "gadgetry" },
      versions: versions.map((name) => ({
        name,
        served: name === versions.at(-1),
        storage: name === versions.at(-1),
        schema,
      })),
    },
  };
}

export function gadget(group: string, name: string, spec = {}, version = "v1") {
  return { apiVersion: `${group}/${version}`, kind: "Gadget", metadata: { name }, spec };
}

export function configMap(name: string, text = "one", metadata = {}) {
  return { apiVersion: "v1", kind: "ConfigMap", metadata: { name, ...metadata }, data: { text } };
}

export function claim(name: string, annotations = {}) {
  const spec = { accessModes: ["ReadWriteOnce"], resources: { requests: { storage: "1Gi" } } };
  return { apiVersion: "v1", kind: "PersistentVolumeClaim", metadata: { name, annotations }, spec };
}

export function yaml(...objects: object[]) {
  return objects.map((object) => `---\n# Source: chart\n${JSON.stringify(object)}\n`).join("");
}

// Puts the operator's layer on each platform's base. The result is that of templates/project/Dockerfile.
import { posix } from "node:path";
import type { BaseImage } from "./base.ts";
import { APP, type Layer } from "./layer.ts";
import { type Config, descriptorOf, type Image, jsonBlob, OCI } from "./oci.ts";

export function assemble(bases: readonly BaseImage[], layer: Layer): Image {
  const images = bases.map((base) => {
    const config = jsonBlob(OCI.config, configOn(base.config, layer));
    const layers = [...base.layers, layer.blob];
    const manifest = jsonBlob(OCI.manifest, {
      schemaVersion: 2,
      mediaType: OCI.manifest,
      config: descriptorOf(config),
      layers: layers.map(descriptorOf),
      // Not its name too, so that a mirror of the base gives the same image.
      annotations: { "org.opencontainers.image.base.digest": base.digest },
    });
    return { manifest, platform: base.platform, blobs: [...layers, config] };
  });
  const entries = images.map(({ manifest, platform }) => ({ ...descriptorOf(manifest), platform }));
  return {
    index: jsonBlob(OCI.index, { schemaVersion: 2, mediaType: OCI.index, manifests: entries }),
    manifests: images.map(({ manifest }) => manifest),
    blobs: [...new Map(images.flatMap(({ blobs }) => blobs).map((blob) => [blob.digest, blob])).values()],
  };
}

/** The time of creation stays the base's, as any other would change the digest from build to build. */
function configOn(base: Config, { diffId }: Layer): Config {
  const step = { created: base.created, created_by: "trimtab image" };
  return {
    ...base,
    config: {
      ...base.config,
      Env: environmentOn(base.config),
      WorkingDir: `/${APP}`,
      User: "65532:65532",
      Entrypoint: ["node", `/${APP}/operator.mjs`],
      // It would become the operator's arguments.
      Cmd: undefined,
    },
    rootfs: { ...base.rootfs, diff_ids: [...base.rootfs.diff_ids, diffId] },
    // A history has a step for every layer, or none at all.
    history: base.history?.length ? [...base.history, step] : undefined,
  };
}

function environmentOn(base: Config["config"]): string[] {
  const variables = new Map(base?.Env?.map((entry) => [entry.split("=")[0], entry]));
  variables.set("MALLOC_ARENA_MAX", "MALLOC_ARENA_MAX=1");
  // Distroless images have Node as their entrypoint, and not on their PATH.
  const { dir, base: program } = posix.parse(base?.Entrypoint?.[0] ?? "");
  const path = variables.get("PATH")?.slice("PATH=".length).split(":") ?? [];
  if (program === "node" && dir && !path.includes(dir)) variables.set("PATH", `PATH=${[dir, ...path].join(":")}`);
  return [...variables.values()];
}

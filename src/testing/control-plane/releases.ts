import { createHash } from "node:crypto";
import { createWriteStream } from "node:fs";
import { mkdir, rm } from "node:fs/promises";
import { basename, join } from "node:path";
import { pipeline } from "node:stream/promises";
import { messageOf, UsageError } from "../../base/errors.ts";
import { progressBar } from "./progress.ts";

export const KUBERNETES_VERSION = "1.34.3";
export const ETCD_VERSION = "3.6.5";
const ENVTEST_VERSION = "1.34.1";

interface Release {
  readonly url: string;
  /** A file with the digest alone, or with a line of digest and name for each file. */
  readonly checksumUrl: string;
  readonly algorithm: "sha256" | "sha512";
  /** For an archive, the programs to take from it. */
  readonly extract?: readonly string[];
}

export function officialReleases(platform: string, cpu: string): Release[] {
  const arch = { x64: "amd64", arm64: "arm64" }[cpu];
  if (!arch || (platform !== "linux" && platform !== "darwin")) {
    throw new UsageError(
      `No control plane is published for ${platform} on ${cpu}. Use Linux or macOS, or set KUBEBUILDER_ASSETS.`,
    );
  }
  if (platform === "darwin") {
    const tag = `envtest-v${ENVTEST_VERSION}`;
    const url = `https://github.com/kubernetes-sigs/controller-tools/releases/download/${tag}/${tag}-darwin-${arch}.tar.gz`;
    return [{ url, checksumUrl: `${url}.sha512`, algorithm: "sha512", extract: ["etcd", "kube-apiserver", "kubectl"] }];
  }
  const etcd = `https://github.com/etcd-io/etcd/releases/download/v${ETCD_VERSION}`;
  return [
    {
      url: `${etcd}/etcd-v${ETCD_VERSION}-linux-${arch}.tar.gz`,
      checksumUrl: `${etcd}/SHA256SUMS`,
      algorithm: "sha256",
      extract: ["etcd"],
    },
    ...["kube-apiserver", "kube-controller-manager", "kube-scheduler", "kubectl"].map((name): Release => {
      const url = `https://dl.k8s.io/release/v${KUBERNETES_VERSION}/bin/linux/${arch}/${name}`;
      return { url, checksumUrl: `${url}.sha256`, algorithm: "sha256" };
    }),
  ];
}

/** Puts the releases' programs into `folder`. An archive is opened only once its checksum has matched. */
export async function downloadReleases(
  releases: readonly Release[],
  folder: string,
  output: NodeJS.WritableStream = process.stderr,
): Promise<void> {
  await mkdir(folder, { recursive: true });
  for (const release of releases) {
    const file = join(folder, basename(release.url));
    try {
      await download(release, file, output);
    } catch (error) {
      const cause = error instanceof Error && error.cause ? ` (${messageOf(error.cause)})` : "";
      throw new UsageError(
        `Cannot download ${release.url}: ${messageOf(error)}${cause}. Try again, or set KUBEBUILDER_ASSETS to a folder ` +
          "with the programs. On Linux, installing micromamba also helps.",
      );
    }
    if (release.extract) await unpack(file, release.extract, folder);
  }
}

async function download(release: Release, file: string, output: NodeJS.WritableStream): Promise<void> {
  const expected = await publishedDigest(release);
  const response = await fetchOk(release.url);
  const hash = createHash(release.algorithm);
  const advance = progressBar(basename(file), Number(response.headers.get("content-length")), output);
  async function* chunks(): AsyncGenerator<Uint8Array> {
    for await (const chunk of response.body ?? []) {
      hash.update(chunk);
      advance(chunk.length);
      yield chunk;
    }
  }
  await pipeline(chunks, createWriteStream(file, { mode: 0o755 }));
  const actual = hash.digest("hex");
  if (actual !== expected) throw new Error(`its checksum is ${actual}, but ${expected} was published`);
}

async function publishedDigest({ url, checksumUrl }: Release): Promise<string> {
  const listing = await (await fetchOk(checksumUrl)).text();
  for (const line of listing.trim().split("\n")) {
    const [digest, name] = line.trim().split(/\s+\*?/);
    if (digest && (!name || basename(name) === basename(url))) return digest;
  }
  throw new Error(`${checksumUrl} has no checksum for it`);
}

async function fetchOk(url: string): Promise<Response> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url} answered ${response.status}`);
  return response;
}

async function unpack(archive: string, programs: readonly string[], folder: string): Promise<void> {
  const { extract } = await import("tar");
  await extract({
    file: archive,
    cwd: folder,
    preserveOwner: false,
    filter: (path, entry) => "type" in entry && entry.type === "File" && programs.includes(basename(path)),
    onReadEntry(entry): void {
      entry.path = basename(entry.path);
    },
  });
  await rm(archive);
}

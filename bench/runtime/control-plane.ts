// etcd and an API server. The resources are created once, and each trial starts from a copy of etcd's data.
import { cp, mkdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { parse } from "yaml";
import { ROOT } from "../../e2e/harness/paths.ts";
import { Application } from "../../operators/application/src/application.ts";
import { Client } from "../../src/client/client.ts";
import { HttpBackend } from "../../src/client/http/http-backend.ts";
import { loadClusterConfig } from "../../src/client/kubeconfig/kubeconfig.ts";
import { type Binaries, findBinaries } from "../../src/testing/control-plane/binaries.ts";
import { Component } from "../../src/testing/control-plane/component.ts";
import { installCrds } from "../../src/testing/control-plane/crds.ts";
import { writeCredentials, writeKubeconfig } from "../../src/testing/control-plane/credentials.ts";
import { apiServerFlags, etcdFlags, FILES } from "../../src/testing/control-plane/flags.ts";
import { freePort } from "../../src/testing/control-plane/ports.ts";
import { run } from "../../src/testing/control-plane/run.ts";
import { type TetheredFolder, tetheredFolder } from "../../src/testing/control-plane/tether.ts";
import { eventually } from "../../src/testing/eventually.ts";
import { applicationAt, CONCURRENCY, NAMESPACE } from "./workload.ts";

const CRD = join(ROOT, "operators/application/config/crd/application.mycompany.io_applications.yaml");
const WATCHES_ONLY = {
  apiVersion: "audit.k8s.io/v1",
  kind: "Policy",
  rules: [{ level: "Metadata", verbs: ["watch"] }],
};
// The API server is the limit, so it is given memory in exchange for time.
const FEWER_COLLECTIONS = ["GOGC=400", "GOMEMLIMIT=4GiB"];
// The newer allocator counts every address for each new Service. At 10,000 that is most of the API server's work, and
// hides the differences between contenders. From 1.34 on, only an emulated 1.33 can do without it.
const OLDER_ADDRESS_ALLOCATOR = ["--emulated-version=1.33", "--feature-gates=MultiCIDRServiceAllocator=false"];

export interface Plane {
  readonly folder: string;
  readonly kubeconfig: string;
  readonly backend: HttpBackend;
  readonly client: Client;
  /** The API server's own /metrics. */
  metrics(): Promise<string>;
}

/** A stopped control plane that holds the CRD and `size` Applications. */
export class Seed {
  readonly size: number;
  readonly #binaries: Binaries;
  readonly #folder: TetheredFolder;
  readonly #token: string;

  private constructor(size: number, binaries: Binaries, folder: TetheredFolder, token: string) {
    this.size = size;
    this.#binaries = binaries;
    this.#folder = folder;
    this.#token = token;
  }

  /** Runs `use` against a control plane with `size` Applications, and keeps nothing. */
  static async once(size: number, use: (plane: Plane) => Promise<void>): Promise<void> {
    await (await Seed.create(size, await findBinaries(), use)).remove();
  }

  static async create(size: number, binaries: Binaries, use?: (plane: Plane) => Promise<void>): Promise<Seed> {
    const folder = await tetheredFolder();
    const seed = new Seed(size, binaries, folder, (await writeCredentials(folder.path)).admin);
    await mkdir(join(folder.path, "store"));
    await writeFile(join(folder.path, FILES.auditPolicy), JSON.stringify(WATCHES_ONLY));
    await seed.#serve(folder.path, { durable: true }, async (plane) => {
      const { client } = plane;
      await installCrds(client, [parse(await readFile(CRD, "utf8"))]);
      let next = 0;
      const work = async (): Promise<void> => {
        while (next < size) await client.create(Application, applicationAt(next++));
      };
      await Promise.all(Array.from({ length: 4 * CONCURRENCY }, work));
      await use?.(plane);
    });
    return seed;
  }

  /** Runs `use` against a copy. With `audit`, the API server logs each watch. */
  async withCopy<T>(use: (plane: Plane) => Promise<T>, { audit = false } = {}): Promise<T> {
    const copy = await tetheredFolder();
    try {
      await cp(this.#folder.path, copy.path, { recursive: true });
      return await this.#serve(copy.path, { audit }, async (plane) => {
        // The server fills its cache of a custom kind at the first request, which no contender should pay for.
        const query = { resourceVersion: "0", labelSelector: "none" };
        await eventually(() => plane.backend.send({ verb: "list", kind: Application, query }), { timeout: "5m" });
        return use(plane);
      });
    } finally {
      await copy.remove();
    }
  }

  remove(): Promise<void> {
    return this.#folder.remove();
  }

  async #serve<T>(folder: string, { durable = false, audit = false }, use: (plane: Plane) => Promise<T>): Promise<T> {
    const stack: (() => unknown)[] = [];
    try {
      const etcdUrl = `http://127.0.0.1:${await freePort()}`;
      // It is stopped by a kill, so a seed must be on disk by then.
      const flags = etcdFlags(etcdUrl, "http://127.0.0.1:0").filter((flag) => !durable || !flag.includes("no-fsync"));
      const etcd = new Component(this.#binaries.etcd, flags, join(folder, "store"));
      stack.push(() => etcd.stop());
      await etcd.until(() => etcd.log().includes("ready to serve client requests"));

      const port = await freePort();
      const serverFlags = [...apiServerFlags(port, etcdUrl, audit), ...OLDER_ADDRESS_ALLOCATOR];
      const command = [...FEWER_COLLECTIONS, this.#binaries.apiServer, ...serverFlags];
      const apiServer = new Component("/usr/bin/env", command, folder);
      stack.push(() => apiServer.stop());
      await apiServer.until(() => apiServer.log().includes("Serving securely"));

      const kubeconfig = join(folder, "admin.kubeconfig");
      const authority = await readFile(join(folder, FILES.certificate), "base64");
      const cluster = { server: `https://127.0.0.1:${port}`, "certificate-authority-data": authority };
      await writeKubeconfig(kubeconfig, cluster, this.#token);
      const get = (path: string): Promise<string> =>
        run(this.#binaries.kubectl, [`--kubeconfig=${kubeconfig}`, "get", "--raw", path]);
      await eventually(() => get("/readyz"), { timeout: "5m", interval: 200 });

      const backend = new HttpBackend(loadClusterConfig({ kubeconfig }), { userAgent: "observer" });
      stack.push(() => backend.close());
      const client = new Client(backend, { namespace: NAMESPACE });
      return await use({ folder, kubeconfig, backend, client, metrics: () => get("/metrics") });
    } finally {
      for (const stop of stack.reverse()) await stop();
    }
  }
}

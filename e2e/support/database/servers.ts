// A Database's pods, and the ways in which tests harm them.
import { PersistentVolumeClaim, Pod } from "trimtab/kinds";
import { expect } from "vitest";
import { ADMIN_USER } from "../../../operators/database/src/names.ts";
import { userSecretOf } from "../../../operators/database/src/users.ts";
import { NODE, type Scene } from "../../harness/test.ts";
import { type Databases, databaseTest, type Spec, type TestDatabase, until } from "./database.ts";
import { POSTGRES_IMAGES, VERSIONS } from "./images.ts";

export const PODS = ["db-0", "db-1", "db-2"];
export const USERS = [{ username: "app", role: "admin" as const, passwordSecret: "app" }];
/** Counts the standbys that stream over TLS. */
export const ENCRYPTED_STANDBYS =
  "SELECT count(*) FROM pg_stat_replication JOIN pg_stat_ssl USING (pid) WHERE ssl AND state = 'streaming' AND sync_priority > 0";
const WRITER = "e2e/postgres-writer:1";

export type Servers = ReturnType<typeof serversOf>;

export const WRITER_IMAGE = {
  [WRITER]: { packages: [NODE], files: { "/writer.mjs": { bundle: "e2e/support/database/writer.ts" } } },
};

export function failoverTest() {
  return databaseTest({ ...POSTGRES_IMAGES, ...WRITER_IMAGE }).extend<{
    startServers: (spec?: Partial<Spec>) => Promise<Servers>;
  }>({
    startServers: ({ databases, client, kubectl }, use) => use((spec) => start(databases, { client, kubectl }, spec)),
  });
}

async function start(databases: Databases, scene: Pick<Scene, "client" | "kubectl">, spec?: Partial<Spec>) {
  await databases.setPassword("app", "secret");
  return serversOf(scene, await databases.start({ engine: "postgres", highAvailability: true, users: USERS, ...spec }));
}

export function serversOf({ client, kubectl }: Pick<Scene, "client" | "kubectl">, database: TestDatabase) {
  const record = async () => (await database.get()).status?.replication;
  const sh = (pod: string, ...script: string[]) => kubectl("exec", pod, "-c", "server", "--", "sh", "-c", ...script);
  let helpers = 0;
  return {
    ...database,
    record,
    sh,
    primary: async () => (await record())?.pod ?? "",
    timeline: async () => (await record())?.timeline ?? 0,
    logOf: (pod: string) => kubectl("logs", pod, "-c", "server"),
    /** Through the pod's own socket. */
    sql: async (pod: string, text: string) =>
      (await sh(pod, `psql -XAtq -h /tmp -U ${ADMIN_USER} -d app -c "$0"`, text)).trim(),
    /** Ends the server with no shutdown, and then its pod. */
    async kill(pod: string) {
      await sh(pod, "kill -KILL -1").catch(() => {});
      await client.delete(Pod, pod, { gracePeriodSeconds: 0 });
    },
    async loseVolume(pod: string) {
      await client.delete(PersistentVolumeClaim, `data-${pod}`);
      await client.delete(Pod, pod);
    },
    /** Waits until a primary serves on a later timeline. */
    passes: (timeline: number) =>
      until(async () => {
        const { status } = await database.get();
        expect(status?.replication?.state, JSON.stringify(status)).toBe("Serving");
        expect(status?.replication?.timeline, JSON.stringify(status)).toBeGreaterThan(timeline);
      }),
    /** Waits until the supervisor has nothing left to do. */
    settles: () => database.has("PodsSettled", { status: "True" }).then(() => database.reaches()),
    /** Runs a script that may change the pod's own network. */
    async rewire(pod: string, script: string) {
      const name = `rewire-${helpers++}`;
      const securityContext = { runAsUser: 0, runAsNonRoot: false, capabilities: { add: ["NET_ADMIN"] } };
      const helper = { name, image: `postgres:${VERSIONS.postgres}`, command: ["sh", "-ec", script], securityContext };
      const ephemeralContainers = [...((await client.get(Pod, pod))?.spec?.ephemeralContainers ?? []), helper];
      await client.patch(Pod, pod, { spec: { ephemeralContainers } }, { subresource: "ephemeralcontainers" });
      const ended = await until(async () => {
        const statuses = (await client.get(Pod, pod))?.status?.ephemeralContainerStatuses;
        return statuses?.find((status) => status.name === name)?.state?.terminated ?? false;
      });
      expect(ended).toMatchObject({ exitCode: 0 });
    },
    async startWriter() {
      const envFrom = [{ secretRef: { name: userSecretOf(await database.get(), "app") } }];
      const containers = [{ name: "writer", image: WRITER, command: ["node", "/writer.mjs"], envFrom }];
      await client.create(Pod, {
        metadata: { name: "writer" },
        spec: { terminationGracePeriodSeconds: 0, containers },
      });
      const ask = (path: string) =>
        until(async () =>
          JSON.parse(await kubectl("exec", "writer", "--", "wget", "-qO-", `http://127.0.0.1:8080/${path}`)),
        );
      const writes = async () => {
        const before = (await ask("progress")).acknowledged;
        await until(async () => expect((await ask("progress")).acknowledged).toBeGreaterThan(before + 10));
      };
      await writes();
      return {
        /** Waits for some more commits. */
        writes,
        /** The longest time without a commit since the last lap. */
        lap: async (): Promise<number> => (await ask("lap")).longestGapMs,
        /** Waits for some more commits, and gives the acknowledged ones that are gone. */
        lost: (): Promise<number[]> => writes().then(() => ask("audit")),
      };
    },
  };
}

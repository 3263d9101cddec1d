// How a pod other than a server's reaches the primary, as the operator's account.
import type { InputOf } from "trimtab";
import type { Pod } from "trimtab/kinds";
import type { Database } from "../database.ts";
import { podsOf } from "../in-cluster/members.ts";
import { hostOf } from "../in-cluster/names.ts";
import { ADMIN_USER, adminSecretOf, PORTS } from "../names.ts";
import type { Run } from "../provider.ts";
import { servesTls, tlsSecretOf } from "../tls/names.ts";

type PodSpec = NonNullable<InputOf<typeof Pod>["spec"]>;
type Container = PodSpec["containers"][number];

/** `env` and `volumeMounts` are for each container that connects, and `volumes` is for their pod. */
export interface ServerAccess {
  readonly env: NonNullable<Container["env"]>;
  readonly volumeMounts: NonNullable<Container["volumeMounts"]>;
  readonly volumes: NonNullable<PodSpec["volumes"]>;
}

const FOLDER = "/etc/trimtab-ca";

/** It verifies the certificate, unless the primary is a pod from before TLS. */
export async function serverAccessOf({ database, ctx }: Run): Promise<ServerAccess> {
  const pods = await podsOf(database, ctx);
  const primary = pods.find(({ metadata }) => metadata.name === database.status?.replication?.pod);
  return accessOf(database, !primary || servesTls(primary));
}

/** PostgreSQL's programs need no more than these variables. For MySQL, DB_CA_FILE is set if they must verify. */
export function accessOf(database: Database, verifies: boolean): ServerAccess {
  const { engine } = database.spec;
  const [host, port, ca] = [hostOf(database), String(PORTS[engine]), `${FOLDER}/ca.crt`];
  const variables =
    engine === "postgres"
      ? {
          PGHOST: host,
          PGPORT: port,
          PGUSER: ADMIN_USER,
          ...(verifies && { PGSSLMODE: "verify-full", PGSSLROOTCERT: ca }),
        }
      : { DB_HOST: host, DB_PORT: port, ...(verifies && { DB_CA_FILE: ca }) };
  const password = {
    name: engine === "postgres" ? "PGPASSWORD" : "DB_PASSWORD",
    valueFrom: { secretKeyRef: { name: adminSecretOf(database), key: "password" } },
  };
  const secret = { secretName: tlsSecretOf(database), items: [{ key: "ca.crt", path: "ca.crt" }] };
  return {
    env: [...Object.entries(variables).map(([name, value]) => ({ name, value })), password],
    volumeMounts: verifies ? [{ name: "server-ca", mountPath: FOLDER, readOnly: true }] : [],
    volumes: verifies ? [{ name: "server-ca", secret }] : [],
  };
}

// Rewrites the table of Kubernetes' types from the OpenAPI that the local control plane serves.
import { writeFile } from "node:fs/promises";
import { startCluster } from "../src/testing/control-plane/start-cluster.ts";
import { TABLE_FILE, tableText } from "./published-types.ts";

const cluster = await startCluster({ controllers: false, context: false });
try {
  await writeFile(TABLE_FILE, await tableText(cluster));
} finally {
  await cluster.stop();
}

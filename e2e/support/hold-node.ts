// Starts a node, says where, and waits to be ended.
import { dirname } from "node:path";
import { startNode } from "../harness/node/node.ts";
import { installTools } from "../harness/tools.ts";

const node = await startNode(await installTools(), false, "");
console.log(dirname(node.kubeconfig));
// The node is named here so that its leash is not collected.
setInterval(() => node, 1000);

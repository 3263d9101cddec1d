// These addresses exist only in the node's own network namespace.
export const NODE_NAME = "e2e-node";
export const NODE_IP = "10.200.0.1";
export const POD_RANGE = "10.200.0.0/24";
export const SERVICE_RANGE = "10.201.0.0/16";
export const API_SERVICE_IP = "10.201.0.1";
export const PAUSE_IMAGE = "e2e/pause:1";

/** In the node's folder. */
export const KUBECONFIG = "admin.kubeconfig";
export const CONTAINERD_SOCKET = "containerd.sock";

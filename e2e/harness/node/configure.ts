// The files that the node's programs read.
import { mkdir, symlink, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { createAuthority, createServingCertificate } from "../../../src/base/certificates.ts";
import { writeCredentials, writeKubeconfig } from "../../../src/testing/control-plane/credentials.ts";
import type { Tools } from "../tools.ts";
import * as node from "./settings.ts";

export async function configure(folder: string, { debian }: Tools): Promise<void> {
  for (const name of ["bin", "cni", "lib", "log"]) await mkdir(join(folder, name));
  // Debian makes these links only when it installs a package.
  for (const name of ["iptables", "iptables-save", "iptables-restore"]) {
    await symlink(join(debian, "usr/sbin/xtables-nft-multi"), join(folder, "bin", name));
  }
  await symlink(join(debian, "bin/busybox"), join(folder, "bin/ip"));
  const files = {
    ...(await credentials(folder)),
    hosts: `127.0.0.1 localhost ${node.NODE_NAME}\n`,
    "cni/pods.conflist": JSON.stringify(POD_NETWORK),
    "kubelet.json": JSON.stringify(kubelet(folder)),
    "kube-proxy.json": JSON.stringify(KUBE_PROXY),
    "containerd.toml": containerd(folder, debian),
    Corefile: COREFILE,
  };
  for (const [name, text] of Object.entries(files)) await writeFile(join(folder, name), text);
}

async function credentials(folder: string): Promise<Record<string, string>> {
  const validForMs = 30 * 24 * 3600_000;
  const authority = await createAuthority({ name: node.NODE_NAME, validForMs });
  const names = ["kubernetes.default", "kubernetes.default.svc", "kubernetes.default.svc.cluster.local"];
  const hosts = [node.NODE_IP, node.API_SERVICE_IP, node.NODE_NAME, ...names];
  const { cert, key } = await createServingCertificate(authority, { hosts, validForMs });
  const cluster = { server: `https://${node.NODE_IP}:6443`, "certificate-authority-data": btoa(authority.cert) };
  await writeKubeconfig(join(folder, node.KUBECONFIG), cluster, (await writeCredentials(folder)).admin);
  return { "ca.crt": authority.cert, "serving.crt": cert, "serving.key": key };
}

const POD_NETWORK = {
  cniVersion: "1.0.0",
  name: "pods",
  plugins: [
    {
      type: "bridge",
      bridge: "pods",
      isDefaultGateway: true,
      // Lets a pod reach itself through its Service.
      hairpinMode: true,
      ipam: { type: "host-local", subnet: node.POD_RANGE, gateway: node.NODE_IP },
    },
  ],
};

const KUBE_PROXY = {
  apiVersion: "kubeproxy.config.k8s.io/v1alpha1",
  kind: "KubeProxyConfiguration",
  clientConnection: { kubeconfig: node.KUBECONFIG },
  clusterCIDR: node.POD_RANGE,
  oomScoreAdj: 0,
  // Zero leaves each alone: the table's size is the whole machine's.
  conntrack: { maxPerCore: 0, min: 0, tcpEstablishedTimeout: "0s", tcpCloseWaitTimeout: "0s" },
};

// There is no way out, so every other name is unknown at once.
const COREFILE = `cluster.local {
  bind ${node.NODE_IP}
  kubernetes {
    kubeconfig ${node.KUBECONFIG} trimtab-test
  }
}
. {
  bind ${node.NODE_IP}
  template ANY ANY {
    rcode NXDOMAIN
  }
}
`;

function kubelet(folder: string): object {
  return {
    apiVersion: "kubelet.config.k8s.io/v1beta1",
    kind: "KubeletConfiguration",
    containerRuntimeEndpoint: `unix://${join(folder, node.CONTAINERD_SOCKET)}`,
    // It asks nobody who they are, so it listens where no pod can reach it.
    address: "127.0.0.1",
    authentication: { anonymous: { enabled: true }, webhook: { enabled: false } },
    authorization: { mode: "AlwaysAllow" },
    tlsCertFile: "serving.crt",
    tlsPrivateKeyFile: "serving.key",
    clusterDomain: "cluster.local",
    clusterDNS: [node.NODE_IP],
    resolvConf: "",
    failCgroupV1: false,
    failSwapOn: false,
    // Lowering the score takes a capability that root may lack.
    oomScoreAdj: 0,
    volumePluginDir: "/var/lib/volume-plugins",
    // An image that was collected could not be pulled again.
    imageGCHighThresholdPercent: 100,
    evictionHard: { "memory.available": "0%", "nodefs.available": "0%", "imagefs.available": "0%" },
  };
}

function containerd(folder: string, debian: string): string {
  const quoted = (...path: string[]): string => JSON.stringify(join(...path));
  return `version = 2
disabled_plugins = ["io.containerd.internal.v1.opt", "io.containerd.snapshotter.v1.aufs"]
grpc.address = ${quoted(folder, node.CONTAINERD_SOCKET)}

[plugins."io.containerd.grpc.v1.cri"]
sandbox_image = "${node.PAUSE_IMAGE}"
disable_apparmor = true
restrict_oom_score_adj = true
cni.bin_dir = ${quoted(debian, "usr/lib/cni")}
cni.conf_dir = ${quoted(folder, "cni")}
`;
}

import { join } from "node:path";
import { KUBERNETES_VERSION } from "../../src/testing/control-plane/releases.ts";
import { cached, condaInstall, debianPackages } from "./packages.ts";

export interface Tools {
  /** The folder of kubelet, kubectl and the control plane's programs. */
  readonly kubernetes: string;
  /** The root under which the container runtime is unpacked. */
  readonly debian: string;
}

const RUNTIME = ["containerd", "runc", "libseccomp2", "containernetworking-plugins", "catatonit", "busybox-static"];
const IPTABLES = "iptables libxtables12 libmnl0 libnftnl11 libnetfilter-conntrack3 libnfnetlink0".split(" ");
const KUBERNETES = ["server", "node", "client"].map((part) => `kubernetes-${part}=${KUBERNETES_VERSION}`);

export async function installTools(): Promise<Tools> {
  const packages = [...KUBERNETES, "etcd", "coredns"];
  const [conda, debian] = await Promise.all([
    cached("kubernetes", packages, (folder) => condaInstall(join(folder, "conda"), packages)),
    debianPackages([...RUNTIME, ...IPTABLES]),
  ]);
  return { kubernetes: join(conda, "conda/bin"), debian };
}

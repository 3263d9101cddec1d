// Which ports a pod serves. Its template says so, and never its server's answer, which anyone on the network could forge.
import type { AppliedCertificate } from "trimtab";
import type { Pod } from "trimtab/kinds";
import { IMAGE_ANNOTATION, TLS_ANNOTATION } from "../names.ts";
import type { Trust } from "./handshake.ts";
import { NO_TLS_EXIT_CODE } from "./start.ts";

/** `off` is for pods of earlier releases, and for an image that has no TLS. */
export type TlsMode = "off" | "optional" | "required";

/** What a run knows of TLS. */
export interface Tls extends Trust {
  /** That of new pods. */
  readonly mode: TlsMode;
  /** Whether clients must use TLS, as they must while any pod takes nothing else. */
  readonly isRequired: boolean;
  /** Either this or `error` is set. */
  readonly certificate?: AppliedCertificate;
  readonly error?: unknown;
}

export interface Member {
  readonly mode: TlsMode;
  readonly image?: string;
}

interface Situation {
  readonly refusesPlaintext: boolean;
  readonly image: string;
  readonly imageWithoutTls: string | undefined;
  readonly pods: readonly Member[];
}

/** The mode of new pods. */
export function modeFor({ refusesPlaintext, image, imageWithoutTls, pods }: Situation): TlsMode {
  // A pod with no TLS and one with nothing else could not replicate, so such a cache gets there in two rounds.
  if (refusesPlaintext && pods.every(({ mode }) => mode !== "off")) return "required";
  // Where clients may be using TLS, a wrong image halts the rolling update, and does not take TLS from them.
  const isInUse = pods.some((pod) => pod.mode !== "off" && pod.image !== image);
  return image === imageWithoutTls && !isInUse ? "off" : "optional";
}

/** Of a pod, or of a template. */
export function memberOf(pod: { readonly metadata?: Pick<Pod["metadata"], "annotations"> }): Member {
  const { [TLS_ANNOTATION]: mode, [IMAGE_ANNOTATION]: image } = pod.metadata?.annotations ?? {};
  return { mode: mode === "optional" || mode === "required" ? mode : "off", image };
}

export function foundNoTls(pod: Pod): boolean {
  const { state, lastState } = pod.status?.containerStatuses?.find(({ name }) => name === "redis") ?? {};
  return (state?.terminated ?? lastState?.terminated)?.exitCode === NO_TLS_EXIT_CODE;
}

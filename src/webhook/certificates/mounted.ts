import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { messageOf, UsageError } from "../../base/errors.ts";
import type { Logger } from "../../base/logger.ts";
import { checkedPair } from "../../base/tls/chain.ts";
import type { CertificateSource, Credentials } from "./source.ts";

export function holdsCertificate(folder: string): boolean {
  return existsSync(join(folder, "tls.crt"));
}

/** The newest valid `tls.crt` and `tls.key` of a folder. It is read each time: a kubelet's swap of links defeats watching. */
export class MountedCertificate implements CertificateSource {
  readonly #folder: string;
  readonly #log: Logger;
  #last: Credentials | undefined;
  #complaint: string | undefined;

  constructor(folder: string, log: Logger) {
    this.#folder = folder;
    this.#log = log;
  }

  async current(): Promise<Credentials> {
    const read = (file: string): Promise<string> => readFile(join(this.#folder, file), "utf8");
    try {
      const [cert, key] = await Promise.all([read("tls.crt"), read("tls.key")]);
      checkedPair({ cert, key });
      this.#last = {
        serving: { cert, key },
        bundle: existsSync(join(this.#folder, "ca.crt")) ? await read("ca.crt") : cert,
      };
      this.#complaint = undefined;
    } catch (error) {
      const complaint = `Cannot use tls.crt and tls.key in ${this.#folder}: ${messageOf(error)}.`;
      if (!this.#last) throw new UsageError(complaint);
      if (complaint !== this.#complaint) this.#log.warn(`${complaint} The last valid pair is still served.`);
      this.#complaint = complaint;
    }
    return this.#last;
  }
}

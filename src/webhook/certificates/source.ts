import type { Certificate } from "../../base/certificates.ts";

export interface Credentials {
  readonly serving: Certificate;
  /** The authorities that the API server must trust, as PEM. */
  readonly bundle: string;
}

export interface CertificateSource {
  /** `trusted` says whether every registration holds a bundle just now. */
  current(trusted: (bundle: string) => boolean): Promise<Credentials>;
}

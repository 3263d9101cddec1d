// In a bundle this runs as a program of its own: see `certificateProgram` in `cli/project/lean.ts`.
import { type Certificate, createAuthority, createServingCertificate } from "../../base/certificates.ts";

/** A certificate that only encrypts: its authority is thrown away, so no client can verify it. */
export async function createSelfSigned(validForMs: number): Promise<Certificate> {
  const authority = await createAuthority({ name: "trimtab-metrics", validForMs });
  return createServingCertificate(authority, { hosts: ["localhost", "127.0.0.1"], validForMs });
}

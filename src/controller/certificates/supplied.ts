// A certificate that a user supplies is checked before any server sees it.
import { createPrivateKey, type KeyObject } from "node:crypto";
import { messageOf } from "../../base/errors.ts";
import { checkedPair, leadsTo, unexpiredIn } from "../../base/tls/chain.ts";
import { checkName } from "../../base/tls/identity.ts";
import { rehearseHandshake } from "../../base/tls/rehearsal.ts";
import { certificatesIn } from "../../base/tls/trust.ts";
import type { Secret } from "../../kinds/core.ts";
import { secretValue } from "../../kinds/values.ts";
import { pemOf } from "./authority.ts";
import type { Trusted } from "./publication.ts";

const SERVER_AUTH = "1.3.6.1.5.5.7.3.1";

/** Throws an error that completes "The Secret cannot be used, because", and holds nothing of the key. */
export async function suppliedIn(secret: Secret, hosts: readonly string[], now: number): Promise<Trusted> {
  const text = (name: string): string => secretValue(secret, name) ?? "";
  const chain = certificatesIn(text("tls.crt"));
  if (chain.length === 0) throw new Error("its tls.crt holds no certificate in PEM format");
  const served = { cert: pemOf(chain), key: `${keyIn(text("tls.key")).export({ type: "pkcs8", format: "pem" })}` };
  const leaf = checkedPair(served, now);
  if (Date.parse(leaf.validFrom) > now) throw new Error(`the certificate is not valid until ${leaf.validFrom}`);
  if (leaf.keyUsage && !leaf.keyUsage.includes(SERVER_AUTH)) throw new Error("the certificate is not for a server");
  for (const host of hosts) {
    const mismatch = checkName(host, leaf.toLegacyObject());
    if (mismatch) throw mismatch;
  }

  const authorities = unexpiredIn(text("ca.crt"), now);
  // Clients may get it as a variable, and Linux starts no program with one of over 128 KiB.
  if (pemOf(authorities).length > 32_768)
    throw new Error("its ca.crt is over 32 KiB. Leave only the authorities that it needs");
  // Clients that use OpenSSL follow a chain to its root, and not only to the first certificate that they trust.
  const roots = authorities.filter((authority) => authority.verify(authority.publicKey));
  if (roots.length === 0) throw new Error("its ca.crt holds no unexpired root certificate in PEM format");
  if (!roots.some((root) => leadsTo(served.cert + pemOf(authorities), root, now)))
    throw new Error("the certificate does not lead to a root in ca.crt. Put any intermediate ones after it in tls.crt");
  // libpq, for one, binds a login to the hash in the certificate's signature, and these signatures name none.
  const issuer = [...chain, ...authorities].find((each) => leaf.checkIssued(each));
  if (issuer?.publicKey.asymmetricKeyType?.startsWith("ed"))
    throw new Error("the certificate is signed with EdDSA, which some clients cannot use. Use an RSA or ECDSA issuer");
  await rehearseHandshake(served, pemOf(authorities)).catch((error) => {
    throw new Error(`a TLS handshake with it fails: ${error.reason ?? messageOf(error)}`);
  });
  return { served, authorities };
}

function keyIn(text: string): KeyObject {
  try {
    return createPrivateKey(text);
  } catch {
    throw new Error("its tls.key holds no unencrypted private key in PEM format");
  }
}

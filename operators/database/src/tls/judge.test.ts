import { expect, test } from "vitest";
import { judgeCertificate, judgePlaintext } from "./judge.ts";

const good = { pod: "db-0", is: "verified", fingerprint: "AA", allowsPlaintext: false };
const open = { ...good, allowsPlaintext: true };
const [old, untrusted, silent] = ["withoutTls", "untrusted", "silent"].map((is) => ({ pod: "db-1", is }));
const summaryOf = ({ status, reason, blocks }) => `${status} ${reason}${blocks ? ", not Ready" : ""}`;

test.for([
  [[good], undefined, "true Served"],
  [[], undefined, "Unknown NoServer"],
  [[good, silent], undefined, "Unknown NoAnswer"],
  [[good, { ...good, fingerprint: "BB" }], undefined, "false Reloading"],
  [[good, old], undefined, "false AwaitingRestart"],
  [[good, untrusted], undefined, "false CertificateUntrusted, not Ready"],
  [[good], "CertificateInvalid", "false CertificateInvalid, not Ready"],
  [[good], "CertificateExpiring", "false CertificateExpiring"],
])("the certificate, case %#", ([servers, reason, expected]) => {
  const wanted = { fingerprint: "AA", expires: new Date(0), problem: reason && { reason, message: "" } };
  expect(summaryOf(judgeCertificate(wanted, servers))).toBe(expected);
});

test.for([
  [false, false, [good], "true Refused"],
  [false, false, [good, silent], "Unknown NoAnswer"],
  [false, true, [good, open], "false Applying, not Ready"],
  [false, true, [good, old], "false Applying, not Ready"],
  [true, true, [open, good], "false Applying, not Ready"],
  [true, true, [open], "false Allowed"],
  [true, false, [open, old], "false PredatesTls"],
])("plaintext, case %#", ([allowsPlaintext, isInSpec, servers, expected]) => {
  expect(summaryOf(judgePlaintext({ allowsPlaintext }, isInSpec, servers))).toBe(expected);
});

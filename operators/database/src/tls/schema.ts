import { z } from "trimtab";
import * as k8s from "trimtab/kinds";

export const tls = z.object({
  secretName: k8s
    .objectName()
    .optional()
    .describe("A Secret with tls.crt, tls.key and ca.crt to serve, in place of a certificate that the operator makes."),
  allowPlaintext: z
    .boolean()
    .optional()
    .describe(
      "Whether clients may connect without TLS. The default is false, or true for data from before the operator had TLS.",
    ),
});

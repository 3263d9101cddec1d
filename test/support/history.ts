import { lacks } from "./lacks.ts";

/** Its projects record no revision of the scaffold. */
export const FIRST_RELEASE = "aa037ab";

/** For `test.skipIf`, in a shallow clone or a source archive. */
export function lacksHistory(): boolean {
  return lacks("the commit of the first release", "git", "cat-file", "-e", `${FIRST_RELEASE}^{commit}`);
}

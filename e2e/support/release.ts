// The operators of the last release, built once from this repository's history, for tests of an upgrade.
// They are built on import, as the harness loads each test file once while there is still a network.
import { join } from "node:path";
import { type ImageRecipe, NODE } from "../harness/images.ts";
import { builtAt, RELEASE } from "./built-at.ts";

const OPERATORS = ["database", "rediscache"] as const;
type Name = (typeof OPERATORS)[number];

const bundles = await builtAt(RELEASE, OPERATORS);

/** For the option `bundle` of `runOutside`. Remove a resource's label `OUTSIDE` to hand it to today's operator. */
export function releasedBundle(name: Name): string {
  return join(bundles, name, "operator.mjs");
}

/** That release's image, for the Jobs that run it. */
export function releasedImage(name: Name): ImageRecipe {
  return { packages: [NODE], files: { "/app": join(bundles, name) }, user: 65532 };
}

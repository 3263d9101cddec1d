import { expect, test } from "vitest";
import * as z from "zod";
import { defineResource } from "../resource/define-resource.ts";
import { crdFor } from "./crd.ts";
import { referencePage } from "./reference.ts";

const endpoint = z.object({ host: z.string(), port: z.int().min(1).max(65535).default(80) });
const Site = defineResource({
  group: "web.example.com",
  version: "v1",
  kind: "Site",
  spec: z.object({
    mode: z.enum(["a", "b"]).describe("Either <a> | *b*,\nsee `x<y`"),
    tags: z
      .array(
        z
          .string()
          .max(9)
          .regex(/^(x|y)$/),
      )
      .max(3)
      .optional(),
    primary: endpoint,
    others: z.record(z.string(), endpoint).optional(),
  }),
});
const page = referencePage(crdFor(Site));

test("a field's row has its type, default and bounds, and those of its items", () => {
  expect(page).toContain("| `port` | integer | `80` | At least 1. At most 65535. |");
  expect(page).toContain(
    "| `tags` | list of string |  | Items: at most 3.<br>Each: Length: at most 9. Matches `^(x\\|y)$`. |",
  );
});

test("a description stays text, within its cell", () => {
  expect(page).toContain('| **required** | Either \\<a\\> \\| \\*b\\*, see `x<y`<br>One of `"a"`, `"b"`. |');
});

test("a type that is used twice has one table, and every link has its target", () => {
  expect(page.match(/\| `host` /g)).toHaveLength(1);
  expect(page).toContain("| `others` | map of [object](#v1-spec-primary) |");
  const found = (pattern: RegExp) => new Set([...page.matchAll(pattern)].map(([, id]) => id));
  expect(found(/\[object\]\(#(.+?)\)/g)).toEqual(found(/<a id="(.+?)">/g));
});

test("every version has its section, with its rules", () => {
  const crd = crdFor(Site);
  const schema = {
    openAPIV3Schema: { "x-kubernetes-validations": [{ rule: "a ||\n b", message: "needs one", fieldPath: ".a" }] },
  };
  const old = {
    name: "v1beta1",
    served: true,
    storage: false,
    deprecated: true,
    deprecationWarning: "Use v1.",
    schema,
  };
  const text = referencePage({ ...crd, spec: { ...crd.spec, versions: [...crd.spec.versions, old] } });
  expect(text).toMatch(/## v1\n.*are stored in this version.*## v1beta1\n.*\*\*Deprecated\.\*\* Use v1\./s);
  expect(text).toContain("Rule: `a` needs one (`a || b`)");
});

test("a string with a format is not described as a list", () => {
  const spec = z.object({ at: z.iso.datetime(), links: z.array(z.url()).max(2) });
  const text = referencePage(crdFor(defineResource({ group: "a.example", version: "v1", kind: "Note", spec })));
  expect(text).toContain("Format: `date-time`.");
  expect(text.match(/Items: [^.]*/g)).toEqual(["Items: at most 2"]);
});

import type * as z from "zod";
import { isBuiltIn, type Kind, type KindOf, type Scope } from "../object/kind.ts";
import { type KindNames, kindFromNames } from "./kind-names.ts";

type Fields = Record<string, unknown>;

/** Of Kubernetes' own kinds. A pattern, so that an operator need not hold the table of them all. */
const CLUSTER_SCOPED =
  /^(Cluster.*|.*(Class|Configuration)|.*AdmissionPolicy(Binding)?|(Self)?Subject.*Review|TokenReview|APIService|CertificateSigningRequest|ComponentStatus|CSIDriver|CSINode|CustomResourceDefinition|DeviceTaintRule|FlowSchema|IPAddress|Namespace|Node|PersistentVolume|ResourceSlice|ServiceCIDR|VolumeAttachment)$/;

/**
 * Names a kind that another party defines, so that a controller can read, own or reconcile it. The schemas give it
 * types and nothing else: they need only the fields that you use, and are never run.
 */
export function defineKind<
  const Group extends string,
  const Version extends string,
  const Name extends string,
  Shape extends z.ZodType<object>,
  const S extends Scope = "Namespaced",
>(
  options: KindNames<Group, Version, Name, S> & {
    /** The fields beside `apiVersion`, `kind` and `metadata`, for a kind that has others than `spec` and `status`. */
    readonly shape: Shape;
    readonly spec?: never;
    readonly status?: never;
  },
): KindOf<z.output<Shape>, `${Group}/${Version}`, Name, S>;
/** Names a kind that another party defines, with a `spec` and a `status`. The schemas give it types, and are never run. */
export function defineKind<
  const Group extends string,
  const Version extends string,
  const Name extends string,
  Spec extends z.ZodType = z.ZodType<Fields>,
  Status extends z.ZodType = z.ZodType<Fields>,
  const S extends Scope = "Namespaced",
>(
  options: KindNames<Group, Version, Name, S> & { readonly spec?: Spec; readonly status?: Status },
): KindOf<{ spec: z.output<Spec>; status?: z.output<Status> }, `${Group}/${Version}`, Name, S>;
export function defineKind(options: KindNames<string, string, string, Scope>): Kind {
  if (!isBuiltIn(options)) return kindFromNames(options);
  const { kind, plural = kind === "Endpoints" ? "endpoints" : undefined } = options;
  const { scope = CLUSTER_SCOPED.test(kind) ? "Cluster" : "Namespaced" } = options;
  return kindFromNames({ ...options, plural, scope });
}

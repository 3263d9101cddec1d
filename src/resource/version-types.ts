// The types that give each version's objects and converters their fields.
import type * as z from "zod";
import type { DeepReadonly } from "../base/json.ts";
import type { CommonStatus } from "../object/conditions.ts";
import type { VersionSettings } from "./versions.ts";

type StatusFields<Status> = [Status] extends [never]
  ? unknown
  : z.output<Status> extends Record<string, never>
    ? unknown
    : Partial<z.output<Status>>;

type OwnNames<Status> = [Status] extends [never] ? never : Status extends { shape: infer Shape } ? keyof Shape : never;

type AddedFields<Status> = [OwnNames<Status> & keyof CommonStatus] extends [never]
  ? CommonStatus
  : Omit<CommonStatus, OwnNames<Status>>;

type StatusOf<Status> = DeepReadonly<StatusFields<Status> & AddedFields<Status>>;

export type OtherFields<Fields> = [OwnNames<Fields>] extends [never] ? unknown : DeepReadonly<z.output<Fields>>;

export type OtherInput<Fields> = [OwnNames<Fields>] extends [never] ? unknown : DeepReadonly<z.input<Fields>>;

export type Body<Spec, Status> = { readonly spec: DeepReadonly<z.output<Spec>>; readonly status?: StatusOf<Status> };

export type InputBody<Spec> = [Extract<Record<never, never> | undefined, z.input<Spec>>] extends [never]
  ? { readonly spec: DeepReadonly<z.input<Spec>> }
  : { readonly spec?: DeepReadonly<z.input<Spec>> };

/** A version's own status, or else the hub's. */
export type StatusFor<Statuses, V, HubStatus> = V extends keyof Statuses
  ? Statuses[V] extends z.ZodObject
    ? Statuses[V]
    : HubStatus
  : HubStatus;

type Convert<FromSpec, FromStatus, ToSpec, ToStatus> = (from: {
  readonly spec: DeepReadonly<z.output<FromSpec>>;
  readonly status: StatusOf<FromStatus>;
}) => { readonly spec: DeepReadonly<z.input<ToSpec>>; readonly status?: StatusOf<ToStatus> };

/** One mapped type infers one type for each key, so specs and statuses have one each. */
export type VersionsOption<Specs, Statuses, HubSpec, HubStatus> = {
  readonly [V in keyof Specs]: VersionSettings & {
    readonly spec: Specs[V];
    /** Turns this version into the hub. Leave it, or the `status` it returns, out to carry fields over by name. */
    readonly toHub?: NoInfer<Convert<Specs[V], StatusFor<Statuses, V, HubStatus>, HubSpec, HubStatus>>;
    /** Turns the hub into this version. What this version cannot hold is kept in an annotation. */
    readonly fromHub?: NoInfer<Convert<HubSpec, HubStatus, Specs[V], StatusFor<Statuses, V, HubStatus>>>;
  };
} & {
  readonly [V in keyof Statuses]: {
    /** The hub's by default. */
    readonly status?: Statuses[V];
  };
};

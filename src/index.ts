export type { WatchEvent } from "./client/backend.ts";
export {
  type CallOptions,
  Client,
  type DeleteOptions,
  type JsonPatchOperation,
  type ListOptions,
  type MergePatch,
  type Target,
  type WriteOptions,
} from "./client/client.ts";
export { connect } from "./client/connect.ts";
export { ApiError, ConnectionError } from "./client/errors.ts";

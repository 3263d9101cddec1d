import type { JsonObject } from "../../base/json.ts";
import { type ApiRequest, isWrite } from "../../client/backend.ts";
import { HttpBackend, type HttpBackendOptions } from "../../client/http/http-backend.ts";
import type { ClusterConfig } from "../../client/kubeconfig/cluster-config.ts";
import { pastGuard } from "../guard.ts";

/** The only way to a cluster that the guard lets through. It makes a dry run of every write. */
export class DryRunBackend extends HttpBackend {
  constructor(config: ClusterConfig, operator: string, options: HttpBackendOptions = {}) {
    super(pastGuard(config), { ...options, userAgent: `${operator}/plan` });
  }

  override send(request: ApiRequest): Promise<unknown> {
    if (!isWrite(request)) return super.send(request);
    const { verb, subresource, query } = request;
    const dryRun = ["All"];
    let body = request.body as JsonObject | undefined;
    // Given a body with options, the server ignores those in the URL.
    if (verb === "delete" || verb === "deletecollection") body = { ...body, dryRun };
    if (subresource === "eviction") body = { ...body, deleteOptions: { ...(body?.deleteOptions as object), dryRun } };
    return super.send({ ...request, query: { ...query, dryRun: "All" }, body });
  }
}

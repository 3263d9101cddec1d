import { Pod } from "trimtab/kinds";
import { ROLE_LABEL } from "./names.ts";
import type { Peer, PodContext } from "./observe.ts";
import type { Action } from "./state.ts";

export async function act(action: Action, peers: readonly Peer[], ctx: PodContext): Promise<void> {
  if (action.do === "record") {
    ctx.status.replication = action.record;
    if (action.record.state === "Electing" || action.record.state === "Promoting") ctx.status.master = undefined;
    await ctx.saveStatus();
    return ctx.event(action.reason, action.message, action.reason === "MasterLost" ? "Warning" : "Normal");
  }

  const peer = peers.find(({ name }) => name === action.pod);
  if (!peer) throw new Error(`Cannot ${action.do} ${action.pod}, which was not observed.`);
  const { name, pod, redis, server } = peer;
  if (action.do === "restart") {
    await ctx.delete(Pod, pod);
    return ctx.event("Restarting", `Restarting ${name} with the new template.`);
  }
  if (action.do === "kill") {
    // Not 0, which removes the pod's object without waiting for its process to end.
    await ctx.delete(Pod, pod, { gracePeriodSeconds: 1 });
    return ctx.event("MasterHung", `${name} has not answered for too long, and is being stopped.`, "Warning");
  }
  if (action.do === "route") {
    // Those who came for its former role must connect again. The promotion did that for a master.
    if (action.as !== "master") await redis?.closeClients();
    await ctx.patch(Pod, pod, { metadata: { labels: { [ROLE_LABEL]: action.as ?? null } } });
    return;
  }

  if (!redis || !server) throw new Error(`Cannot ${action.do} ${name}, which did not answer.`);
  switch (action.do) {
    case "detach":
      return redis.detach(server);
    case "follow":
      return redis.follow(action, server);
    case "promote":
      return redis.promote(action.stamp, action.acks);
    case "handOver":
      return redis.handOver(action);
    case "requireAcks":
      return redis.requireAcks(action.acks);
  }
}

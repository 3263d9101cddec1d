import { OwnWrites } from "../../cache/own-writes.ts";
import type { Change } from "../../cache/store.ts";
import type { Metadata } from "../../object/metadata.ts";
import { MARKER_ANNOTATION } from "../children/ownership.ts";
import type { Outcome } from "../outcome.ts";
import { Subscriptions } from "../routing/subscriptions.ts";
import { Carried } from "./carried.ts";

/** A timer may fire a little before the clock says that it is due. */
const TIMER_SLACK_MS = 2;
const MOST_LOST_MARKERS = 16;

/** The recent repairs of one object. */
interface Repairs {
  /** The hash of the manifest that was written. Writing another one is no repair, and never waits. */
  readonly hash: string | undefined;
  readonly count: number;
  readonly lastAt: number;
  /** When we found the last one undone. */
  undoneAt?: number;
}

/** All that a controller remembers of one resource between runs. Losing it in a restart only costs requests. */
export class Memory {
  readonly ownWrites = new OwnWrites();
  readonly subscriptions = new Subscriptions();
  /** What has woken it since its last run began, for the debug log and for traces. */
  causes: Set<string> | undefined;
  /** How often it has been woken, which a timer does not count as. */
  wakes = 0;
  /** How many runs in a row have failed. */
  failures = 0;
  waitingSince: number | undefined;
  /** The earliest time that `ctx.requeueAfter` has asked for. */
  requeueAt: number | undefined;
  /** When its run timed out, for as long as the author's function has still not ended. */
  overdueSince: number | undefined;
  /** The message of the stall that was last logged. */
  stalledFor: string | undefined;
  /** The uid that was seen with the `orphan` finalizer, which the garbage collector soon takes off. */
  orphanedUid: string | undefined;
  /** Whether a child, or an object that it read, has been deleted. */
  sawDeletion = false;
  /** How far its children have been brought into this shard. */
  gathering: "begun" | "done" | undefined;
  /** The uid for which the children of a predecessor have been looked for. */
  inheritedBy: string | undefined;
  /** The state of the resource in which it was last known to have the witness of an orphaning deletion. */
  witnessed: string | undefined;
  /** The objects that have had to be repaired of late, by place. */
  repairs: Map<string, Repairs> | undefined;
  /** The markers of the objects that last lost theirs or left the cache, by uid. */
  lostMarkers: Map<string, Record<string, string>> | undefined;
  /** Whether its last run found it paused. */
  isPaused = false;
  /** The reason of the pause that was last logged. */
  pauseReason: string | undefined;
  /** Whether the current run is not its first in this process. */
  hasRunBefore = false;
  #lastRun: string | undefined;
  /** Whether its last run asked for this one. */
  isPolling = false;
  #carried: Carried | undefined;

  /** Most resources carry nothing, so it is made on first use. */
  get carried(): Carried {
    this.#carried ??= new Carried();
    return this.#carried;
  }

  /** Keeps those facts about a change that the cache may no longer show by the time of the next run. */
  notice({ previous, current }: Change, isResourceItself: boolean): void {
    const marker = previous?.metadata.annotations?.[MARKER_ANNOTATION];
    if (previous && marker && !current?.metadata.annotations?.[MARKER_ANNOTATION]) {
      const recent = [...(this.lostMarkers ?? [])].slice(1 - MOST_LOST_MARKERS);
      this.lostMarkers = new Map([...recent, [previous.metadata.uid, { [MARKER_ANNOTATION]: marker }]]);
    }
    if (!current) this.sawDeletion = true;
    else if (isResourceItself && current.metadata.deletionTimestamp && current.metadata.finalizers?.includes("orphan"))
      this.orphanedUid = current.metadata.uid;
  }

  isRequeueDue(now: number): boolean {
    return this.requeueAt !== undefined && this.requeueAt <= now + TIMER_SLACK_MS;
  }

  /** Starts a run. A new spec starts its backoff afresh, and so do a pause and its end. */
  begin({ uid, generation }: Metadata, now: number, isPaused = false): void {
    this.subscriptions.beginRun();
    this.hasRunBefore = this.#lastRun !== undefined;
    if (isPaused) this.requeueAt = undefined;
    else this.pauseReason = undefined;
    if (isPaused !== this.isPaused) this.#lastRun = undefined;
    this.isPaused = isPaused;
    if (this.isRequeueDue(now)) this.requeueAt = undefined;
    if (this.#lastRun !== `${uid}@${generation}`) {
      this.failures = 0;
      this.waitingSince = undefined;
    }
    this.#lastRun = `${uid}@${generation}`;
  }

  /** Ends a run. It has no outcome if the resource is gone. */
  end(outcome: Outcome | undefined, now: number): void {
    const wentWell = outcome?.type === "done" || outcome?.type === "waiting";
    this.isPolling = this.requeueAt !== undefined;
    this.#carried?.endRun(wentWell && this.requeueAt !== undefined ? this.requeueAt - now : undefined);
  }
}

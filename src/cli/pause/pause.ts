// `trimtab pause` and `trimtab resume`: set or remove the annotation, and wait for the operator's word.
import { messageOf } from "../../base/errors.ts";
import type { Client } from "../../client/client.ts";
import { hasCode } from "../../client/errors.ts";
import { asksForPause, PAUSE_ANNOTATION, pauseConditionOf } from "../../controller/pause/marks.ts";
import { isBuiltIn } from "../../object/kind.ts";
import type { KubeObject } from "../../object/metadata.ts";
import { type Located, nameOf } from "../install/objects.ts";
import { eachOf, namesOf } from "../install/remove-crds.ts";
import { waitFor } from "../install/wait.ts";
import { summarise } from "../status/summary.ts";
import { plain } from "../text.ts";
import { type SelectionFlags, select } from "./selection.ts";

interface Options extends SelectionFlags {
  readonly wait: boolean;
  readonly timeout: number;
  readonly limit?: number;
}

export async function pause(targets: readonly string[], options: Options): Promise<void> {
  const { client, selected } = await select(targets, options);
  const annotated = await annotate(client, selected, "true");
  const next =
    "The annotation stays. A reconcile may still be running, or the operator is down or too old to pause. " +
    "`trimtab doctor` says more.";
  await awaitOperator(client, annotated, options, next, (located) => {
    const condition = pauseConditionOf(located.object);
    if (condition) return `is paused. ${condition.message}`;
    return options.wait && canConfirm(located) ? undefined : "is annotated. No operator has confirmed the pause.";
  });
}

export async function resume(targets: readonly string[], options: Options): Promise<void> {
  const { client, selected } = await select(targets, options);
  const paused = selected.filter(({ object }) => asksForPause(object));
  if (paused.length === 0) return console.log(`Nothing to resume. Not paused: ${namesOf(selected)}.`);
  const released = await annotate(client, paused.slice(0, options.limit), null);
  const next = "The annotation is removed, and the operator may be down. `trimtab doctor` says more.";
  await awaitOperator(client, released, options, next, ({ object }) => {
    if (!pauseConditionOf(object)) return "is resumed.";
    return options.wait ? undefined : "has lost its annotation. The operator has not confirmed that yet.";
  });
  const spared = paused.length - (options.limit ?? paused.length);
  if (spared > 0) console.log(`${spared} still paused.`);
}

/** Returns the objects as they are afterwards. One that is refused fails the command, but does not stop the others. */
async function annotate(client: Client, objects: readonly Located[], value: string | null): Promise<Located[]> {
  const annotated: Located[] = [];
  await eachOf(objects, async ({ kind, object }) => {
    try {
      const patch = { metadata: { annotations: { [PAUSE_ANNOTATION]: value } } };
      annotated.push({ kind, object: await client.patch(kind, object, patch) });
    } catch (error) {
      if (hasCode(error, 404)) return say(object, "is gone.");
      console.error(plain(`trimtab: ${nameOf(object)} was not changed. ${messageOf(error)}`));
      process.exitCode = 1;
    }
  });
  return annotated;
}

/** Kubernetes' own kinds, and those without a `Ready`, get no `Paused` to wait for. */
function canConfirm({ kind, object }: Located): boolean {
  return !isBuiltIn(kind) && summarise(object).conditions.some(({ type }) => type === "Ready");
}

/** Prints the result for each object, as soon as `resultOf` has one. */
async function awaitOperator(
  client: Client,
  objects: readonly Located[],
  { timeout }: Options,
  next: string,
  resultOf: (located: Located) => string | undefined,
): Promise<void> {
  const isDone = (located: Located): boolean => {
    const result = resultOf(located);
    if (result) say(located.object, result);
    return result !== undefined;
  };
  let pending = objects.filter((each) => !isDone(each));
  await waitFor({ limitMs: timeout, next, intervalMs: 500 }, async () => {
    const left: Located[] = [];
    await eachOf(pending, async ({ kind, object: earlier }) => {
      const object = await client.get(kind, earlier);
      if (!object) say(earlier, "is gone.");
      else if (!isDone({ kind, object })) left.push({ kind, object });
    });
    pending = left;
    return left.length > 0 ? `the operator to confirm ${namesOf(left)}` : undefined;
  });
}

function say(object: KubeObject, text: string): void {
  console.log(plain(`${nameOf(object)} ${text}`));
}

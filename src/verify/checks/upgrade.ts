// An upgrade whose new pods never start, for `honesty` and `recovery`.
import type { Manifest } from "../inputs/samples.ts";
import type { CheckName } from "../options.ts";
import { Skip, Violation } from "../report/verdict.ts";
import type { Snapshot } from "../state/snapshot.ts";
import { imagesOf, isWorkload } from "../state/workloads.ts";
import { lackOf } from "../trial/needs.ts";
import { idOf, type Scenario, skipped } from "../trial/scenario.ts";
import type { Subject } from "../trial/subject.ts";
import type { Trial } from "../trial/trial.ts";
import type { Transitions } from "./transitions.ts";

interface Upgrade {
  readonly manifest: Manifest;
  /** Those that the sample does not use. */
  readonly images: readonly string[];
}

const FIELDS_TRIED = 3;

/** `script` gets the settled sample, and the spec whose pods will fail. An operator without pods has no such scenario. */
export function failingUpgrade(
  check: CheckName,
  subject: Subject,
  transitions: Transitions,
  script: (trial: Trial, upgrade: Manifest) => Promise<void>,
): Scenario[] {
  if (imagesIn(subject.endOf("create")).length === 0) return [];
  const lack = lackOf(subject, "simulatedNode");
  if (lack) return [skipped(check, subject, "failed-upgrade", lack)];
  const run = async (isPatient: boolean): Promise<void> => {
    const { manifest, images } = await findUpgrade(check, subject, transitions);
    if (isPatient) await subject.relearn();
    await subject.trial(check, isPatient, async (trial) => {
      await subject.leadUpTo(trial, "change");
      trial.note(`From now on, put the pods of ${images.join(", ")} in ImagePullBackOff.`);
      await trial.failImages(images, "ImagePullBackOff");
      await script(trial, manifest);
    });
  };
  return [{ check, id: idOf(check, subject, "failed-upgrade"), run }];
}

function imagesIn({ children }: Snapshot): string[] {
  return children.filter((child) => isWorkload(child) && child.kind !== "Job").flatMap(imagesOf);
}

async function findUpgrade(check: CheckName, subject: Subject, transitions: Transitions): Promise<Upgrade> {
  const { specs, sample, changed } = subject;
  const old = imagesIn(subject.endOf("create"));
  const newIn = (snapshot: Snapshot): string[] => imagesIn(snapshot).filter((image) => !old.includes(image));
  if (changed && newIn(subject.endOf("change")).length > 0)
    return { manifest: changed, images: newIn(subject.endOf("change")) };
  const likely = specs.fields.filter((field) => {
    const value = specs.valueIn(sample.manifest, field);
    return /image$/i.test(field.name) || (typeof value === "string" && old.some((image) => image.includes(value)));
  });
  for (const field of likely.slice(0, FIELDS_TRIED)) {
    const [manifest] = await specs.variants(sample.manifest, field, 1);
    if (!manifest) continue;
    const transition = await transitions.run(check, sample.manifest, manifest, false).catch((error) => {
      // What goes wrong with it is for `history` to report.
      if (!(error instanceof Skip || error instanceof Violation)) throw error;
    });
    const images = transition?.after ? newIn(transition.after) : [];
    if (images.length > 0) return { manifest, images };
  }
  throw new Skip("No change to the spec was found that gives the pods another image. Give one under `changes`.");
}

// Lanes serve no webhooks: one registration cannot point at several processes. The runtime validates a spec before it
// reconciles, but only a served webhook sees the old spec too.
import { Semaphore } from "../../base/semaphore.ts";
import type { Manifest } from "../inputs/samples.ts";
import { Skip } from "../report/verdict.ts";
import type { Subject } from "../trial/subject.ts";

const registration = new Semaphore(1);

/** Throws `Refused` if the operator's webhook would not let the one spec become the other. */
export async function assertAdmitted(subject: Subject, from: Manifest, to: Manifest): Promise<void> {
  const { serveWebhooks } = subject.testbed.installation;
  if (!serveWebhooks) return;
  if (subject.testbed.cluster.handle.existing)
    throw new Skip("The operator's webhook may refuse this change, and verify registers none in an existing cluster.");
  await subject.trial("history", true, (trial) =>
    registration.run(async () => {
      await trial.lane.kill();
      const namespaces = subject.testbed.everywhere ? [] : [trial.lane.namespace];
      const serving = await serveWebhooks(namespaces);
      try {
        await trial.create(from);
        await trial.change(to);
      } finally {
        await serving.kill();
      }
    }),
  );
}

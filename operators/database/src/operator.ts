import { defineOperator, z } from "trimtab";
import { Pod } from "trimtab/kinds";
import { imageFinder } from "./backup/image.ts";
import { databases } from "./controller.ts";
import { providerName } from "./database.ts";
import { inClusterProvider } from "./in-cluster/provider.ts";
import { supervisor } from "./in-cluster/supervisor.ts";
import { ALERTS } from "./monitoring/alerts.ts";
import { databaseMetrics } from "./monitoring/metrics.ts";
import { rdsProvider } from "./rds/provider.ts";
import { rdsFlags, settingsOf } from "./rds/settings.ts";

export default defineOperator({
  name: "database-operator",
  controllers: [databases, supervisor],
  flags: z.object({
    defaultProvider: providerName.default("in-cluster").describe("where a Database without spec.provider runs"),
    backupImage: z.string().optional().describe("the image of backup and restore Jobs, if not the operator's own"),
    ...rdsFlags.shape,
  }),
  // To learn its own image.
  permissions: [{ kind: Pod, verbs: ["get"], ownNamespace: true }],
  install: { ownAlerts: ALERTS },
  setup: ({ flags, client, metrics }) => ({
    metrics: databaseMetrics(metrics),
    defaultProvider: flags.defaultProvider,
    providers: {
      "in-cluster": inClusterProvider(imageFinder(flags.backupImage, client)),
      "aws-rds": rdsProvider(settingsOf(flags)),
    },
  }),
});

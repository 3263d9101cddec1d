// RDS's automated backups. They have no logs here, only the moments that a test has stored.
import { Fault, type Params, toXml } from "./moto.ts";

interface Moment {
  readonly id: string;
  readonly resourceId: string;
  readonly time: Date;
  readonly version: string;
  /** What a restored instance takes from its source. */
  readonly shape: Params;
  readonly data?: string;
}

export class History {
  /** Oldest first. */
  readonly moments: Moment[] = [];

  describe(params: Params, instances: ReadonlyMap<string, { readonly resourceId: string }>): string {
    if (params["Filters.Filter.1.Name"] !== "db-instance-id") throw new Fault("InvalidParameterValue", "Bad filter.");
    const named = this.moments.filter(({ id }) => id === params["Filters.Filter.1.Values.Value.1"]);
    const latest = new Map(named.map((moment) => [moment.resourceId, moment]));
    const backups = [...latest.values()].map(({ id, resourceId, time, version }) => {
      const earliest = named.find((moment) => moment.resourceId === resourceId)?.time;
      const fields = {
        DBInstanceIdentifier: id,
        DbiResourceId: resourceId,
        EngineVersion: version,
        Status: instances.get(id)?.resourceId === resourceId ? "active" : "retained",
        RestoreWindow: toXml({ EarliestTime: earliest?.toISOString(), LatestTime: time.toISOString() }),
      };
      return toXml({ DBInstanceAutomatedBackup: toXml(fields) });
    });
    const result = toXml({ [`${params.Action}Result`]: toXml({ DBInstanceAutomatedBackups: backups.join("") }) });
    return toXml({ [`${params.Action}Response`]: result });
  }

  at({ SourceDbiResourceId, RestoreTime, UseLatestRestorableTime }: Partial<Params>): Moment {
    const moments = this.moments.filter(({ resourceId }) => resourceId === SourceDbiResourceId);
    const end = Number(moments.at(-1)?.time);
    const wanted = UseLatestRestorableTime && !RestoreTime ? end : Date.parse(RestoreTime ?? "");
    const moment = moments.findLast(({ time }) => Number(time) <= wanted);
    if (!moment || wanted > end) throw new Fault("InvalidParameterValue", "The time cannot be restored.");
    return moment;
  }
}

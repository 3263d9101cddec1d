// The keys of `config` that cannot simply be passed to CONFIG SET.

/** Replication, durability or the operator's own access rests on these. Redis's older names are here too. */
export const MANAGED_KEYS: readonly string[] = `
  aclfile appenddirname appendfilename appendonly bind cluster-enabled daemonize databases dbfilename dir include
  masterauth masteruser min-replicas-max-lag min-replicas-to-write min-slaves-max-lag min-slaves-to-write port
  rename-command repl-backlog-ttl repl-diskless-load repl-ping-replica-period repl-ping-slave-period
  replica-announce-ip replica-announce-port replica-ignore-maxmemory replica-read-only replica-serve-stale-data
  replicaof requirepass slave-announce-ip slave-announce-port slave-ignore-maxmemory slave-read-only
  slave-serve-stale-data slaveof syslog-ident tls-port tls-replication user`
  .trim()
  .split(/\s+/);

const YES_OR_NO = { pattern: /^(yes|no)$/, expected: "yes or no" };

/** Redis reads these only as it starts, and exits on a bad value. So they are checked here first. */
export const START_UP_KEYS: ReadonlyMap<string, { pattern: RegExp; expected: string }> = new Map([
  ["io-threads", { pattern: /^([1-9]\d?|1[01]\d|12[0-8])$/, expected: "a number from 1 to 128" }],
  ["tcp-backlog", { pattern: /^[1-9]\d{0,8}$/, expected: "a positive number" }],
  ["io-threads-do-reads", YES_OR_NO],
  ["disable-thp", YES_OR_NO],
  ["rdbchecksum", YES_OR_NO],
  ["set-proc-title", YES_OR_NO],
]);

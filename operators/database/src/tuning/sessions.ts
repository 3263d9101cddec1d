// What the operator's own sessions set, so that no value in spec.parameters breaks them or logs a password.

/** For ADMIN_USER in the cluster. Each pod keeps them as that role's own settings, so they reach every client. */
export const POSTGRES_ADMIN_SETTINGS: Readonly<Record<string, string>> = {
  statement_timeout: "0",
  lock_timeout: "0",
  idle_in_transaction_session_timeout: "0",
  default_transaction_read_only: "off",
  default_transaction_isolation: "read committed",
  default_transaction_deferrable: "off",
  standard_conforming_strings: "on",
  array_nulls: "on",
  transform_null_equals: "off",
  quote_all_identifiers: "off",
  exit_on_error: "off",
  temp_file_limit: "-1",
  datestyle: "ISO",
  log_statement: "none",
  log_duration: "off",
  log_min_messages: "warning",
  log_min_duration_statement: "-1",
  log_min_duration_sample: "-1",
  log_transaction_sample_rate: "0",
  log_parameter_max_length: "0",
  log_parameter_max_length_on_error: "0",
  log_lock_waits: "off",
  "auto_explain.log_min_duration": "-1",
  "pg_stat_statements.track": "none",
  "pgaudit.log_parameter": "off",
};

/** Time limits that older versions lack, with the major version that brought each. */
export const NEWER_TIMEOUTS = { idle_session_timeout: 14, transaction_timeout: 17 } as const;

/** MySQL has no settings of an account. Any user may set these. */
export const MYSQL_SESSION =
  "autocommit = 1, max_execution_time = 0, sql_big_selects = 1, wait_timeout = 31536000, net_read_timeout = 86400";

/** For what makes accounts or loads a dump in the cluster. MySQL skips a comment that names a later version. */
export const MYSQL_ROOT_SESSION =
  `SET ${MYSQL_SESSION}, sql_mode = 'STRICT_ALL_TABLES', lock_wait_timeout = 31536000, sql_log_off = 1, ` +
  "long_query_time = 31536000, min_examined_row_limit = 4294967295, sql_require_primary_key = 0, " +
  "explicit_defaults_for_timestamp = 1 " +
  "/*!80030 , sql_generate_invisible_primary_key = 0 */";

/** A migration takes as long as it takes. Whatever shapes its result, such as search_path or sql_mode, applies to it. */
export const MIGRATION_SETTINGS = {
  postgres: `SET statement_timeout = 0; SET idle_in_transaction_session_timeout = 0;
    SET default_transaction_read_only = off; SET standard_conforming_strings = on; SET exit_on_error = off;
    SELECT pg_catalog.set_config(name, '0', false) FROM pg_catalog.pg_settings
    WHERE name IN ('${Object.keys(NEWER_TIMEOUTS).join("', '")}')`,
  mysql: `SET ${MYSQL_SESSION}`,
} as const;

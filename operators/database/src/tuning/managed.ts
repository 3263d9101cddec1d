// What a spec may not ask for. The patterns suit both CEL and JavaScript, and match a whole name in its canonical form.

const POSTGRES = {
  durability: `fsync full_page_writes synchronous_.* wal_sync_method data_sync_retry restart_after_crash
    zero_damaged_pages ignore_.*`,
  replication: `wal_level wal_log_hints wal_receiver_.* wal_sender_timeout wal_retrieve_retry_interval hot_standby
    primary_.* promote_trigger_file sync_replication_slots synchronized_standby_slots max_replication_slots
    idle_replication_slot_timeout max_standby_.*`,
  "WAL retention, archiving and recovery": "wal_keep_.* max_slot_wal_keep_size archive_.* recovery_(target|min|end).*",
  "TLS and authentication": `ssl(_.*)? password_encryption authentication_timeout krb_.* gss_.* oauth_.*
    db_user_namespace listen_addresses port unix_socket_.* bonjour.* role session_authorization`,
  "files, commands and code": `include(_.*)? .*(_|[.])(file|filename|directory|command|library) .*_(library|control)_path log_file_mode
    logging_collector log_destination (session|local)_preload_libraries jit_provider extension_destdir`,
  "the operator's own": `trimtab[.].* cluster_name superuser_reserved_connections reserved_connections huge_page.*
    .*shared_memory_type client_encoding lc_messages transaction_(isolation|read_only|deferrable)
    session_replication_role default_table_access_method lo_compat_privileges track_activities`,
  "for PostgreSQL's developers":
    "allow_(system|in_place)_.* (pre|post)_auth_delay debug_.* trace_.* jit_dump_bitcode send_abort_.*",
};

const MYSQL = {
  "prefixes that stand for another option": "(loose|skip|enable|disable|maximum)_.*",
  durability: `innodb_(flush_log_at_.*|flush_method|doublewrite.*|force_.*|fast_shutdown|checksum_algorithm|log_checksums)
    default_storage_engine disabled_storage_engines`,
  replication: "(log_bin|binlog|relay_log|gtid|replica|slave|master|source|rpl|group_replication).* sync_binlog",
  "TLS and authentication": `(admin|ssl|tls|mysqlx|keyring|password|caching_sha2|sha256).* .*_(password|authentication).*
    authentication_.* require_secure_transport auto_generate_certs mandatory_roles partial_revokes bind_address port
    socket .*encrypt.*`,
  "files, commands and code": `.*(dir|directory|directories|_file|_path|_filename) init.* (early_)?plugin.* secure_file_priv
    log_(error|error_services|raw|tc|isam) allow_suspicious_udfs chroot user daemonize (no_)?defaults.* print_defaults
    persist.* help verbose version validate_config upgrade`,
  "the operator's own": `(super_|innodb_|transaction_)?read_only offline_mode completion_type max_user_connections
    lower_case_table_names innodb_(page_size|dedicated_server) large_pages memlock ansi thread_handling
    show_gipk_.* character_set_client_handshake`,
};

function anyOf(...lists: string[]): string {
  return `^(${lists.join(" ").split(/\s+/).join("|")})$`;
}

/** The parameters that the operator's promises rest on. */
export const MANAGED = { postgres: anyOf(...Object.values(POSTGRES)), mysql: anyOf(...Object.values(MYSQL)) };

/** Extensions that run programs, reach files or other servers as the server, or write around its checks. */
export const UNSAFE_EXTENSIONS =
  anyOf(`(.*_)?pl(perl|python[23]?|tcl|lua)u plsh plr pljava adminpack file_fdw log_fdw dblink
  postgres_fdw pg_surgery xml2`);

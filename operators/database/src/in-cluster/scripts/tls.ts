// The certificate, and whether plaintext is allowed. Both are taken up while the server runs. A pod from before TLS
// may come to run this script too. It has no TLS_HOST, and stays as it was until it is replaced.
export const TLS = `
TLS_HOST=\${TLS_HOST-}
SERVER_PEM=$RUN/server.pem
plaintext=allowed tls_taken=

tls_files() { cat "$CONFIG/tls.crt" "$CONFIG/tls.key" "$CONFIG/plaintext" "$CONFIG/plaintext-peers"; }

# Succeeds if something has changed. The server gets one file of its own, as it refuses a key that others can read and
# must never see half of a new pair. The kubelet may swap the files meanwhile, so they are read again.
take_up_tls() {
  [ -n "$TLS_HOST" ] && mounted=$(tls_files) && [ "$mounted" != "$tls_taken" ] &&
    cat "$CONFIG/tls.crt" "$CONFIG/tls.key" > "$SERVER_PEM.new" && read -r plaintext < "$CONFIG/plaintext" &&
    [ "$mounted" = "$(tls_files)" ] && mv "$SERVER_PEM.new" "$SERVER_PEM" && tls_taken=$mounted
}

# Before each start, since a kubelet that restarts opens the pod's files to its group.
prepare_tls() {
  tls_taken=
  until [ -z "$TLS_HOST" ] || take_up_tls; do run sleep 1; done
}
`;

export const POSTGRES_TLS = `${TLS}
# libpq's words for the pod at address $1. Only the operator says which pods have no TLS.
peer() {
  if [ -z "$TLS_HOST" ] || grep -qxF "$1" "$CONFIG/plaintext-peers"; then
    echo "host=$1"
  else
    echo "hostaddr=$1 host=$TLS_HOST sslmode=verify-full sslrootcert=$CONFIG/ca.crt"
  fi
}

# Writes the rules for logins, and prints the settings that go with them.
tls_settings() {
  [ "$plaintext" = allowed ] && kind=host || kind=hostssl
  sed "s/^host /$kind /" "$CONFIG/pg_hba.conf" > "$RUN/pg_hba.new" && mv "$RUN/pg_hba.new" "$RUN/pg_hba.conf" || return
  echo "trimtab.plaintext = '$plaintext'"
  [ -n "$TLS_HOST" ] || return 0
  echo "ssl = on"
  echo "ssl_cert_file = '$SERVER_PEM'"
  echo "ssl_key_file = '$SERVER_PEM'"
}
`;

export const MYSQL_TLS = `${TLS}
tls_unread=
requires_tls() { [ "$plaintext" = allowed ] && echo OFF || echo ON; }

# MySQL reloads a certificate only if ssl-ca alone vouches for it, so the intermediate ones go there too.
write_chain() { cat "$CONFIG/ca.crt" "$CONFIG/tls.crt" > "$RUN/chain.pem"; }

tls_options() {
  [ -n "$TLS_HOST" ] && write_chain &&
    echo "--ssl-cert=$SERVER_PEM --ssl-key=$SERVER_PEM --ssl-ca=$RUN/chain.pem --require-secure-transport=$(requires_tls)"
}

# Tries again until the server takes connections. $1 is the password.
reload_tls() {
  take_up_tls && tls_unread=yes
  [ -n "$tls_unread" ] && write_chain || return
  MYSQL_PWD=$1 mysql --no-defaults --socket="$RUN/mysql.sock" --user="$ADMIN_USER" --connect-timeout=5 \\
    --execute="SET GLOBAL require_secure_transport = $(requires_tls); ALTER INSTANCE RELOAD TLS" && tls_unread=
}
`;

#!/bin/sh
# Loads plain SQL dumps of PostgreSQL as an admin user of a Database, in one transaction.
#
#   PGHOST=... PGUSER=... PGPASSWORD=... PGDATABASE=... sh load-dump.sh FILE...
#
# What only a superuser may run is left out or done in another way. Rows, strings and routines pass unchanged.
set -eu
[ $# -gt 0 ] || { echo "Usage: sh load-dump.sh FILE... (- is the standard input). psql's variables name the database." >&2; exit 2; }

# An owner cannot switch foreign keys off, but can drop them and add them again, which also checks the rows.
begin() {
  cat << 'SQL'
BEGIN;
CREATE TEMPORARY TABLE suspended_keys (n serial, statement text) ON COMMIT DROP;
CREATE PROCEDURE pg_temp.suspend_keys(target regclass) LANGUAGE plpgsql SET search_path = '' AS $$
DECLARE key record;
BEGIN
  FOR key IN SELECT conrelid::regclass AS owner, conname, pg_get_constraintdef(oid) AS definition,
      obj_description(oid, 'pg_constraint') AS remark
    FROM pg_constraint WHERE contype = 'f' AND conparentid = 0
      AND (conrelid = target OR conrelid IN (SELECT pg_partition_ancestors(target)))
  LOOP
    EXECUTE format('ALTER TABLE %s DROP CONSTRAINT %I', key.owner, key.conname);
    INSERT INTO pg_temp.suspended_keys (statement) VALUES (format(
      'ALTER TABLE %1$s ADD CONSTRAINT %2$I %3$s; COMMENT ON CONSTRAINT %2$I ON %1$s IS %4$L',
      key.owner, key.conname, key.definition, key.remark));
  END LOOP;
END $$;
SQL
}

commit() {
  cat << 'SQL'

SET CONSTRAINTS ALL IMMEDIATE;
DO $$ DECLARE next text; BEGIN
  FOR next IN SELECT statement FROM pg_temp.suspended_keys ORDER BY n LOOP EXECUTE next; END LOOP;
END $$;
COMMIT;
SQL
}

FILTER='
function fail(why) { print "load-dump.sh: " FILENAME " " why > "/dev/stderr"; failed = 1; exit 1 }

# Follows quotes and comments through a line. "closer" ends the one that is open, and "last" is the last mark outside.
function scan(rest,    at, token, code) {
  while (rest != "") {
    if (closer == "E") {
      if (!match(rest, /\\.|\047\047|\047/)) return
      if (RLENGTH == 1) closer = ""
      rest = substr(rest, RSTART + RLENGTH)
    } else if (closer != "") {
      if (!(at = index(rest, closer))) return
      rest = substr(rest, at + length(closer)); closer = ""
    } else {
      at = match(rest, /[\047"]|--|\/\*|\$([A-Za-z_][A-Za-z_0-9]*)?\$/)
      token = at ? substr(rest, at, RLENGTH) : "--"
      code = at ? substr(rest, 1, at - 1) : rest
      rest = substr(rest, at + length(token))
      if (match(code, /[^ \t\r][ \t\r]*$/)) last = substr(code, RSTART, 1)
      if (token == "--") return
      if (token ~ /^\$/ && code ~ /[A-Za-z_0-9]$/) continue
      closer = token == "/*" ? "*/" : token == "\047" && code ~ /(^|[^A-Za-z_0-9])[Ee]$/ ? "E" : token
      if (token != "/*") last = "x"
    }
  }
}

BEGIN { last = ";" }
FNR == 1 && /^PGDMP/ { fail("is an archive. Turn it into SQL with pg_restore --file.") }
FNR == 1 && (copying || closer != "" || last != ";") { fail("follows a file that ends in the middle of a statement.") }
FNR == 1 { print "RESET ALL;" }
copying { print; if (/^\\\.\r?$/) copying = 0; next }
closer == "" && last == ";" {
  if (/^\\/) { if (!/^\\(un)?restrict /) fail("has the psql command " $1 ". Dump one database, without --create."); print; next }
  skipping = /^ALTER .* OWNER TO ([^ ]+|".*");\r?$/ ||
    /^(GRANT|REVOKE|ALTER DEFAULT PRIVILEGES|COMMENT ON EXTENSION|(RE)?SET SESSION AUTHORIZATION)[ ;]/ ||
    /^(BEGIN|COMMIT|CREATE SCHEMA public|SET transaction_timeout = 0);/
  if (/^ALTER TABLE .* DISABLE TRIGGER ALL;\r?$/) {
    table = $0
    sub(/^ALTER TABLE (ONLY )?/, "", table); sub(/ DISABLE TRIGGER ALL;\r?$/, "", table); gsub(/\047/, "\047\047", table)
    print "CALL pg_temp.suspend_keys(\047" table "\047);"
  }
  if (/^ALTER TABLE .* (DIS|EN)ABLE TRIGGER ALL;\r?$/) sub(/ALL;\r?$/, "USER;")
  copying = /^COPY .* FROM stdin;\r?$/
}
{ scan($0); if (!skipping) print }
END { if (!failed && (copying || closer != "" || last != ";")) fail("ends in the middle of a statement.") }
'

# psql succeeds if its input just ends, so the last line of the input is what tells of the commit.
outcome=$({ begin && LC_ALL=C awk "$FILTER" "$@" && commit && printf '%s\n' '\echo Loaded.'; } |
  psql --no-psqlrc --quiet --set=ON_ERROR_STOP=1 --output=/dev/null) || true
[ "$outcome" = Loaded. ] || { echo "load-dump.sh: Nothing was loaded." >&2; exit 1; }
echo "$outcome"

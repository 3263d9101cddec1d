// How a pod with TLS starts. It takes up a new certificate by itself, so the operator never has to log in to a server
// that it cannot verify, not even to replace a certificate that has expired.
import { OPERATOR_USER, TLS_PORT } from "../names.ts";

export const NO_TLS_EXIT_CODE = 78;

/** It stays inside the pod, and must work whatever the certificate is like. */
export const LOCAL_CLI = `redis-cli --tls --insecure -p ${TLS_PORT} --user ${OPERATOR_USER}`;

export const TLS_FLAGS = `--tls-port ${TLS_PORT} --tls-replication yes --tls-auth-clients no \
--tls-cert-file /etc/redis/tls.crt --tls-key-file /etc/redis/tls.key --tls-ca-cert-file /etc/redis/ca.crt`;

// With no certificate, the first server exits at once either way. Setting one file makes Redis read all three.
export const BEFORE_START = `if redis-server --port 0 --tls-port ${TLS_PORT} 2>&1 | grep -qE 'Bad directive|Failed finding TLS'; then
  echo 'The Redis of this image was built without TLS.' >&2
  exit ${NO_TLS_EXIT_CODE}
fi
loaded=$(cat /etc/redis/tls.crt /etc/redis/ca.crt)
while sleep 2; do
  mounted=$(cat /etc/redis/tls.crt /etc/redis/ca.crt)
  [ "$mounted" = "$loaded" ] && continue
  ${LOCAL_CLI} config set tls-cert-file /etc/redis/tls.crt | grep -q '^OK' && loaded=$mounted
done &`;

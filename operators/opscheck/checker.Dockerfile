# The image for an OpsCheck's spec.image. Run `trimtab build` first.
# The base may be any image that has Node 20.19 or later on its PATH.
ARG BASE_IMAGE=node:24-slim
FROM ${BASE_IMAGE}

COPY dist/ops-checker.mjs dist/ops-checker.mjs.map /app/

USER 65532:65532
ENTRYPOINT ["node", "/app/ops-checker.mjs"]

# `make docker-build` writes the bundle first, so the image needs neither npm nor the source.
# `make image` and `make ship` build the same image without Docker, and do not read this file.
# The base may be any image that has Node 20.19 or later on its PATH.
ARG BASE_IMAGE=node:24-slim
FROM ${BASE_IMAGE}

WORKDIR /app
COPY dist/*.mjs dist/*.mjs.map ./

# Otherwise glibc keeps freed memory for each of Node's threads.
ENV MALLOC_ARENA_MAX=1

# A number, so that Kubernetes can tell that it is not root.
USER 65532:65532
ENTRYPOINT ["node", "/app/operator.mjs"]

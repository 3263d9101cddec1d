IMG ?= webapp-operator:latest
CONTAINER_TOOL ?= docker
# FLAGS goes to the trimtab command (FLAGS=--yes), and ARGS to the operator (ARGS=--log-level=debug).
# make itself hands ENABLE_WEBHOOKS=false on to the operator.
TRIMTAB := npx --no -- trimtab
# Each target that builds an image takes BASE_IMAGE and PLATFORMS (PLATFORMS=linux/amd64,linux/arm64).
BOTH_PLATFORMS := linux/amd64,linux/arm64
IMAGE_FLAGS = $(if $(BASE_IMAGE),--base "$(BASE_IMAGE)") $(if $(PLATFORMS),--platform "$(PLATFORMS)")
BUILD_ARGS = $(if $(BASE_IMAGE),--build-arg "BASE_IMAGE=$(BASE_IMAGE)")

.PHONY: help deps generate manifests fmt vet test verify build clean dev run install uninstall
.PHONY: image ship docker-build docker-push docker-buildx deploy undeploy

help: ## List the targets.
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  %-13s %s\n", $$1, $$2 }' Makefile

deps:
	@test -f "$$(npm root)/.bin/vitest" || npm install

generate: manifests ## The same as manifests: there is no code to generate.

manifests: deps ## Write the CRDs, RBAC and install to config/.
	$(TRIMTAB) manifests

fmt: deps ## Format the code.
	npm run format

vet: deps ## Lint, and check types.
	npm run lint
	npm run typecheck

test: manifests vet ## Test in memory, and on a local control plane.
	npm test

verify: deps ## Disturb the operator on a local control plane, and report the bugs that show.
	$(TRIMTAB) verify $(FLAGS) -- $(ARGS)

build: vet ## Write dist/operator.mjs.
	npm run build

clean: ## Remove dist/.
	rm -rf dist

dev: deps ## Run on a local control plane, and reload on each save.
	$(TRIMTAB) dev $(FLAGS)

run: manifests vet ## Run here, against the current context.
	$(TRIMTAB) run $(FLAGS) -- $(ARGS)

install: manifests vet ## Install the CRDs in the current context.
	$(TRIMTAB) install $(FLAGS)

uninstall: deps ## Remove the CRDs from the current context.
	$(TRIMTAB) uninstall $(FLAGS)

image: vet ## Build and push the image IMG, without Docker.
	$(TRIMTAB) image --tag "$(IMG)" --push $(IMAGE_FLAGS) $(FLAGS)

ship: manifests vet ## The same, and then run that image in the current context.
	$(TRIMTAB) deploy --image "$(IMG)" --build $(IMAGE_FLAGS) $(FLAGS)

docker-build: build ## Build the image IMG from the Dockerfile, for linux/amd64 or PLATFORMS.
	$(CONTAINER_TOOL) build $(BUILD_ARGS) --platform "$(or $(PLATFORMS),linux/amd64)" --tag "$(IMG)" .

docker-push: ## Push the image IMG.
	$(CONTAINER_TOOL) push "$(IMG)"

docker-buildx: build ## Build it from the Dockerfile and push it, for amd64 and arm64 or PLATFORMS.
	$(CONTAINER_TOOL) buildx build $(BUILD_ARGS) --platform "$(or $(PLATFORMS),$(BOTH_PLATFORMS))" --tag "$(IMG)" --push .

deploy: manifests vet ## Run the image IMG in the current context.
	$(TRIMTAB) deploy --image "$(IMG)" $(FLAGS)

undeploy: deps ## Remove the operator from the current context.
	$(TRIMTAB) undeploy $(FLAGS)

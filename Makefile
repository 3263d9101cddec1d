BIN := $(CURDIR)/node_modules/.bin
OPERATORS := $(patsubst %/package.json,%,$(wildcard operators/*/package.json))
INSTALLED := node_modules/.package-lock.json
each-operator = set -e; for operator in $(OPERATORS); do (cd $$operator && echo "$$operator:" && $(1)); done

.PHONY: demo test build package lint format manifests clean

## Runs the Application operator on a local control plane. KEEP=1 leaves it up; SAMPLE=file applies your own manifest.
demo: package
	@cd operators/application && $(BIN)/trimtab build
	@$(BIN)/tsx scripts/demo/main.ts $(if $(KEEP),--keep) $(if $(SAMPLE),--sample "$$SAMPLE")

test: lint build
	@$(call each-operator,$(BIN)/trimtab manifests --check)
	$(BIN)/vitest run

## Writes dist/, and each operator's dist/operator.mjs.
build: package
	@$(call each-operator,npm run --silent build)

package: $(INSTALLED)
	@$(BIN)/tsc -p tsconfig.build.json

lint: $(INSTALLED)
	$(BIN)/biome check --error-on-warnings
	$(BIN)/tsc

format: $(INSTALLED)
	$(BIN)/biome check --write

manifests: package
	@$(call each-operator,$(BIN)/trimtab manifests)

clean:
	rm -rf dist operators/*/dist

$(INSTALLED): package-lock.json
	npm ci --ignore-scripts

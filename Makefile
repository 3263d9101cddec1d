BIN := $(CURDIR)/node_modules/.bin
OPERATORS := $(patsubst %/package.json,%,$(wildcard operators/*/package.json))
INSTALLED := node_modules/.package-lock.json
BENCHMARKS = runtime $(basename $(basename $(notdir $(wildcard bench/*.ts))))
BENCHMARK = $(firstword $(wildcard $(addprefix bench/$(or $(ONLY),runtime),/main.ts .ts .e2e.ts)))
each-operator = set -e; for operator in $(OPERATORS); do (cd $$operator && echo "$$operator:" && $(1)); done
side-by-side = $(MAKE) --no-print-directory --jobs=3 --output-sync

.PHONY: demo test e2e e2e-down bench soak build charts check-manifests package lint format api manifests templates schemas clean

## Runs an operator on a local control plane. KEEP=1 leaves it up; SAMPLE=file applies your own manifest.
demo: package
	@$(BIN)/tsx scripts/demo/main.ts $(if $(KEEP),--keep) $(if $(SAMPLE),--sample "$$SAMPLE")

test:
	@$(side-by-side) lint build check-manifests
	$(BIN)/vitest run --project '!slow'
	@scripts/check-release.sh

## Installs the package as users do, then runs the operators as pods on a real node: see docs/contributing/real-node.md for ONLY, TEST, KEEP and KIND.
e2e: build
	$(if $(ONLY)$(TEST)$(KEEP),,$(BIN)/vitest run --project slow)
	@exec node --import tsx e2e/harness/main.ts $(if $(ONLY),--only "$$ONLY") $(if $(TEST),--test "$$TEST") $(if $(KEEP),--keep) $(if $(KIND),--kind "$$KIND")

## Removes the node that KEEP=1 left up.
e2e-down: $(INSTALLED)
	@node --import tsx e2e/harness/main.ts --down

## Measures the runtime against its peers: see docs/contributing/benchmarks.md for ARGS. ONLY=NAME runs bench/NAME.ts or
## bench/NAME.e2e.ts instead. Each fails if it misses a goal, and needs a quiet machine.
bench: build
	$(if $(BENCHMARK),,$(error There is no benchmark "$(ONLY)". There are: $(BENCHMARKS)))
	@exec node --import tsx $(if $(filter %.e2e.ts,$(BENCHMARK)),e2e/harness/main.ts --bench) $(BENCHMARK) $(ARGS)

## Twenty minutes of churn and faults: see docs/contributing/benchmarks.md for DURATION, RESOURCES, SEED and PLANT.
soak: build
	@exec node --import tsx bench/soak/main.ts $(if $(DURATION),--duration "$$DURATION") $(if $(RESOURCES),--resources "$$RESOURCES") $(if $(SEED),--seed "$$SEED") $(if $(PLANT),--plant "$$PLANT")

## Writes dist/, and each operator's dist/operator.mjs and Helm chart.
build: package charts
	@$(call each-operator,$(BIN)/trimtab build)

charts: package
	@$(BIN)/tsx scripts/write-charts.ts

## Fails if an operator's generated files, or those that it has from the scaffold, are out of date.
check-manifests: charts
	@$(call each-operator,$(BIN)/trimtab upgrade --check)

package: $(INSTALLED)
	@$(BIN)/tsc -p tsconfig.build.json

lint: package
	$(BIN)/biome check --error-on-warnings
	$(BIN)/tsc
	$(BIN)/publint --strict

format: $(INSTALLED)
	$(BIN)/biome check --write

## Rewrites api-report.txt, after a change to the API that is meant.
api: package
	$(BIN)/vitest run --project unit scripts/api --update

manifests: package
	@$(call each-operator,$(BIN)/trimtab manifests)

## Records a change to templates/project as a new revision of the scaffold, and upgrades each operator to it.
templates: charts
	$(BIN)/tsx scripts/record-templates.ts
	@$(call each-operator,$(BIN)/trimtab upgrade)

## Rewrites the table of Kubernetes' types, after a change of the control plane's version.
schemas: $(INSTALLED)
	$(BIN)/tsx scripts/write-schemas.ts

clean:
	rm -rf dist operators/*/dist

$(INSTALLED): package-lock.json
	npm install --no-save --ignore-scripts
	@touch $@

name: Operator

on:
  push:
    branches: [main, master]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          # The CRDs are compared with those of an earlier commit.
          fetch-depth: 0
          persist-credentials: false

      - uses: actions/setup-node@820762786026740c76f36085b0efc47a31fe5020 # v7.0.0
        with:
          node-version: 24
          cache: npm

      - name: Install
        run: npm ci

      # This comes before `make test`, which rewrites the files.
      - name: Check the generated files
        run: npx --no -- trimtab manifests --check

      - name: Look for breaking changes to the CRDs
        env:
          BASE: ${{ github.event.pull_request.base.sha || github.event.before }}
        run: |
          # The first push has nothing before it, which GitHub writes as zeros.
          if [[ "$BASE" =~ ^0+$ ]]; then BASE=HEAD; fi
          npx --no -- trimtab diff "$BASE"

      - name: Test
        run: make test

      - name: Verify
        # There is nothing to verify until the project has a kind.
        if: hashFiles('config/samples/**', 'test/verify.config.ts') != ''
        env:
          BUDGET: 1m
        run: npx --no -- trimtab verify --seed 1 --budget "$BUDGET"

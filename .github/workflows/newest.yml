name: newest

on:
  # A release of CBM or of a harness causes no push here.
  schedule:
    - cron: "43 5 * * 1"
  workflow_dispatch:

# These jobs run downloaded programs, so they can write nothing and save no cache.
permissions:
  contents: read

jobs:
  cbm:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: actions/setup-go@b7ad1dad31e06c5925ef5d2fc7ad053ef454303e # v7.0.0
        with:
          go-version-file: go.mod
          cache: false
      - uses: actions/setup-node@249970729cb0ef3589644e2896645e5dc5ba9c38 # v6.5.0
        with:
          node-version: 22
          package-manager-cache: false
      # Codex's sandbox needs user namespaces, as do the tests that cut a harness off from the network.
      - run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: .ci/against cbm latest

  list:
    runs-on: ubuntu-latest
    timeout-minutes: 5
    outputs:
      packages: ${{ steps.list.outputs.packages }}
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - name: List the harnesses
        id: list
        run: |
          packages=$(jq -c '.dependencies + .optionalDependencies | keys - ["bun"]' e2e/harnesses/package.json)
          echo "packages=$packages" >>"$GITHUB_OUTPUT"

  harness:
    needs: list
    strategy:
      fail-fast: false
      matrix:
        package: ${{ fromJSON(needs.list.outputs.packages) }}
    runs-on: ubuntu-latest
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: actions/setup-go@b7ad1dad31e06c5925ef5d2fc7ad053ef454303e # v7.0.0
        with:
          go-version-file: go.mod
          cache: false
      - uses: actions/setup-node@249970729cb0ef3589644e2896645e5dc5ba9c38 # v6.5.0
        with:
          node-version: 22
          package-manager-cache: false
      # Codex's sandbox needs user namespaces, as do the tests that cut a harness off from the network.
      - run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: .ci/against harness "$PACKAGE"
        env:
          PACKAGE: ${{ matrix.package }}

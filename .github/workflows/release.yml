name: release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-latest
    timeout-minutes: 150
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-go@b7ad1dad31e06c5925ef5d2fc7ad053ef454303e # v7.0.0
        with:
          # go.mod names the oldest Go that works, which lacks the later security fixes.
          go-version: 1.26.x
          check-latest: true
          cache: false
      - run: go test -timeout 30m work
      - run: go run github.com/goreleaser/goreleaser/v2@v2.11.2 release --clean --skip=publish --timeout 90m
      - run: RELEASE_ARCHIVE=$(ls "$PWD"/dist/*_linux_amd64.tar.gz) go test ./e2e -run TestReleaseArchive -v
      - uses: actions/upload-artifact@043fb46d1a93c77aae656e7c1c64a875d1fc6a0a # v7.0.1
        with:
          name: archives
          path: |
            dist/*.tar.gz
            dist/*.zip
            dist/checksums.txt
          if-no-files-found: error

  # Only this job can write, and it runs nothing that was downloaded or built.
  publish:
    needs: build
    runs-on: ubuntu-latest
    timeout-minutes: 15
    permissions:
      actions: read
      contents: write
    env:
      GH_TOKEN: ${{ github.token }}
      GH_REPO: ${{ github.repository }}
    steps:
      - run: gh run download "$GITHUB_RUN_ID" --name archives --dir archives
      - run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes archives/*

name: drift

on:
  push:
  pull_request:
  # A CBM release causes no push here, so something has to go and look.
  schedule:
    - cron: "23 5 * * 1"
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  drift:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    env:
      STRICT: ${{ github.event_name == 'schedule' || github.event_name == 'workflow_dispatch' }}
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: actions/setup-go@b7ad1dad31e06c5925ef5d2fc7ad053ef454303e # v7.0.0
        with:
          go-version-file: go.mod
          cache: false # this job runs a downloaded program, so it saves nothing for other jobs

      # go run would turn every failure into exit status 1.
      - name: Build harvest
        run: go build -o "$RUNNER_TEMP/harvest" ./cmd/harvest

      - name: Check against the pinned release
        run: |
          "$RUNNER_TEMP/harvest" check --pinned

      - name: Warn of drift from the newest release
        if: env.STRICT != 'true'
        run: |
          status=0
          "$RUNNER_TEMP/harvest" check --latest || status=$?
          case $status in
            0) ;;
            1) echo "::warning file=harvest.json::The newest CBM release differs from the lock. Run: go run ./cmd/harvest --latest" ;;
            *) echo "::warning::Could not check against the newest CBM release; this step's log says why." ;;
          esac

      # CBM's Markdown is not committed, so a diff of it needs both releases.
      - name: Fail on drift from the newest release
        id: newest
        if: env.STRICT == 'true'
        run: |
          for release in pinned latest; do
            mkdir "$RUNNER_TEMP/$release"
            cp -R harvest.json generated skills rules agents "$RUNNER_TEMP/$release"
            "$RUNNER_TEMP/harvest" "--$release" --root "$RUNNER_TEMP/$release"
          done
          cd "$RUNNER_TEMP"
          if diff -ruN pinned latest >drift.diff; then
            echo "The newest CBM release matches the lock." >>"$GITHUB_STEP_SUMMARY"
            exit 0
          fi
          {
            echo "## The newest CBM release differs from the lock"
            echo "To adopt it, run \`go run ./cmd/harvest --latest\` and commit the result."
            echo "~~~~~~~~diff"
            head -c 900000 drift.diff
            printf '\n~~~~~~~~\n'
          } >>"$GITHUB_STEP_SUMMARY"
          echo "drift=true" >>"$GITHUB_OUTPUT"
          echo "::error file=harvest.json::The newest CBM release differs from the lock; the summary has the diff."
          exit 1

      - name: Upload the new lock
        if: failure() && steps.newest.outputs.drift == 'true'
        uses: actions/upload-artifact@043fb46d1a93c77aae656e7c1c64a875d1fc6a0a # v7.0.1
        with:
          name: harvest-lock
          path: |
            ${{ runner.temp }}/latest/harvest.json
            ${{ runner.temp }}/latest/generated/
          if-no-files-found: error

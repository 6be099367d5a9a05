version: 2
project_name: graphside

before:
  hooks:
    - .ci/release-files

builds:
  - &build
    id: augment
    main: ./cmd/augment
    binary: augment
    env: [CGO_ENABLED=0]
    flags: [-trimpath]
    ldflags: ["-s -w -X main.version={{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
  - <<: *build
    id: augment-hook
    main: ./cmd/augment-hook
    binary: augment-hook
  - <<: *build
    id: augment-ts
    dir: cmd/augment-ts
    main: .
    binary: augment-ts

archives:
  - formats: [tar.gz]
    wrap_in_directory: true
    format_overrides:
      - goos: windows
        formats: [zip]
    files: [LICENSE, NOTICES, README.md, CONTRIBUTING.md, docs/*, completions/*]

checksum:
  name_template: checksums.txt

release:
  draft: true

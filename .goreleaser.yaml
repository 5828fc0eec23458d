version: 2
project_name: celgate
builds:
  - main: ./cmd/celgate
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X github.com/celgate/celgate/internal/cli.version={{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"
archives:
  - formats: [tar.gz]
    format_overrides:
      - {goos: windows, formats: [zip]}
    files: [LICENSE, README.md, docs, examples, schema]
changelog:
  disable: true
release:
  disable: true # the project is not hosted anywhere yet

# A release: tag a commit, and run "goreleaser release --clean". .ci/install checks the result for linux/amd64.
version: 2
project_name: perceptron

builds:
  - main: ./cmd/perceptron
    env: [CGO_ENABLED=0]
    flags: [-trimpath]
    ldflags: ["-s -w -X main.version={{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"
    targets:
      - linux_amd64
      - linux_arm64
      - darwin_amd64
      - darwin_arm64
      - windows_amd64
      - windows_arm64

archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files: [README*, LICENSE*, docs/*.md]

nfpms:
  - formats: [deb]
    file_name_template: "{{ .ConventionalFileName }}"
    maintainer: The perceptron project
    homepage: https://github.com/perceptron/perceptron
    section: science
    description: |-
      From a raw table to a trained, explained and served neural network
      One static program, which needs no Python.
    contents:
      - src: docs/*.md
        dst: /usr/share/doc/perceptron/

checksum:
  name_template: checksums.txt

snapshot:
  version_template: "{{ incpatch .Version }}-dev.{{ .ShortCommit }}"

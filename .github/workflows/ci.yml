name: ci
on:
  push:
    branches: [main]
  pull_request:
  workflow_call:
permissions:
  contents: read
jobs:
  run:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    container:
      # Debian has Chromium as a package. The real-client tests make namespaces and mounts, which needs the privilege.
      image: golang:1.26-trixie
      options: --privileged
    steps:
      - uses: actions/checkout@v4
        # make compat builds earlier releases from their commits.
        with: {fetch-depth: 0, persist-credentials: false}
      - uses: actions/setup-node@v4
        with: {node-version: 22}
      - uses: mamba-org/setup-micromamba@v2
        with: {init-shell: none}
      - run: git config --system safe.directory "$GITHUB_WORKSPACE"
      - run: .ci/run
        env: {GOTOOLCHAIN: auto}

  # The tests that need no real client, with each system's own shells: on Windows, those are Git Bash and both PowerShells.
  portable:
    strategy:
      fail-fast: false
      matrix:
        include:
          - {os: macos-latest, shells: "sh,pwsh"}
          - {os: windows-latest, shells: "powershell,pwsh,sh"}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
        with: {persist-credentials: false}
      - uses: actions/setup-go@v5
        with: {go-version-file: go.mod}
      - shell: bash
        env:
          SHELLS: ${{ matrix.shells }}
        run: |
          go test ./internal/lib/fspath -run 'System|Upwards'
          go test -timeout 25m ./portable -shells "$SHELLS"

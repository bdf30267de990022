version: "2"

run:
  build-tags: [e2e]

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - exhaustive
    - gocritic
    - misspell
    - nilerr
    - noctx
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usestdlibvars
    - wastedassign
  settings:
    exhaustive:
      default-signifies-exhaustive: true
      ignore-types: shell\.Word$
    depguard:
      rules:
        only-verbs-print:
          files: ["!**/cmd/**", "!**/internal/ui/**"]
          deny:
            - pkg: github.com/harness/harness/internal/ui
            - pkg: github.com/harness/harness/internal/app
            - pkg: github.com/spf13/cobra
        install-is-below-verify:
          files: ["**/install/**"]
          deny:
            - pkg: github.com/harness/harness/verify
        manifest-knows-no-host:
          files: ["**/manifest/**"]
          deny:
            - pkg: github.com/harness/harness/internal/host
        gate-reads-only-the-snapshot:
          files: ["**/internal/gate/**", "!$test"]
          deny:
            - pkg: github.com/harness/harness/install
            - pkg: github.com/harness/harness/verify
  exclusions:
    presets: [std-error-handling]

formatters:
  enable: [gofumpt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

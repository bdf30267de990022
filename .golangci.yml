version: "2"

run:
  build-tags: [e2e, compat]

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
          files: ["!**/cmd/**", "!**/internal/cli/ui/**"]
          deny:
            - pkg: github.com/harness/harness/internal/cli/ui
            - pkg: github.com/harness/harness/internal/cli/app
            - pkg: github.com/spf13/cobra
        install-is-below-its-users:
          files: ["**/install/**"]
          deny:
            - pkg: github.com/harness/harness/verify
            - pkg: github.com/harness/harness/migrate
        manifest-knows-no-host-and-no-project:
          files: ["**/manifest/**", "!$test"]
          list-mode: lax
          deny:
            - pkg: github.com/harness/harness/
          allow:
            - github.com/harness/harness/internal/finding
            - github.com/harness/harness/internal/lib/glob
            - github.com/harness/harness/internal/lib/jsonedit
            - github.com/harness/harness/internal/lib/shell
            - github.com/harness/harness/internal/lib/suggest
        adapters-decide-nothing:
          files: ["**/internal/host/**"]
          deny:
            - pkg: github.com/harness/harness/internal/gate
            - pkg: github.com/harness/harness/internal/gate/journal
            - pkg: github.com/harness/harness/internal/store/snapshot
            - pkg: github.com/harness/harness/internal/gate/workflow
        internals-neither-plan-nor-check:
          files: ["**/internal/**", "!**/internal/cli/app/**", "!**/internal/cli/ui/**", "!$test"]
          deny:
            - pkg: github.com/harness/harness/install
            - pkg: github.com/harness/harness/migrate
            - pkg: github.com/harness/harness/templates
            - pkg: github.com/harness/harness/verify
        evaluators-know-no-host:
          files: ["**/internal/gate/*.go", "**/internal/gate/workflow/**", "!**/internal/gate/run.go", "!**/internal/gate/selfprotect.go"]
          deny:
            - pkg: github.com/harness/harness/internal/host
  exclusions:
    presets: [std-error-handling]
    rules:
      # These names are deprecated for other programs. They are how harness's own packages reach each other.
      - linters: [staticcheck]
        text: 'SA1019: (manifest\.Decode(Gate|Workflow)|install\.(PlanEdit|Sighting|StaleSections|Survey)|plan\.Sightings) '

formatters:
  enable: [gofumpt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

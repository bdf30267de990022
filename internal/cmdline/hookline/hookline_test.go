package hookline_test

import (
	"strings"
	"testing"

	"github.com/harness/harness/internal/cmdline/hookline"
)

func TestScripts(t *testing.T) {
	// A script that needs a run bit has a * after it.
	for line, want := range map[string]string{
		"./a.sh x.py":                                      "./a.sh*",
		"/usr/bin/env A=1 timeout -k 1 5 bin/a":            "bin/a*",
		"python3.12 -W ignore a.py b.py":                   "a.py",
		"python -m tool a.py":                              "",
		"node -r ./setup.js a.js":                          "a.js",
		"node -e 'require(x)' a.js":                        "",
		"bash -euo pipefail -c 'cd web && ruby a.rb'":      "web/a.rb",
		"uv run --with x a.py":                             "a.py",
		"uv run --directory api python a.py; sh b.sh":      "api/a.py b.sh",
		"uv run ruff check a.py":                           "",
		"npx -y tsx a.ts":                                  "a.ts",
		"npx @scope/tool a.ts":                             "",
		"pnpm tsx a.ts":                                    "a.ts",
		"bun run a.ts":                                     "a.ts",
		"deno run --allow-read a.ts":                       "a.ts",
		"go run ./cmd/tool":                                "",
		"pwsh -ExecutionPolicy Bypass -File hooks/a.ps1 x": "hooks/a.ps1",
		"pwsh -Command Get-Content a.ps1":                  "",
		". lib/a":                                          "lib/a",
		"echo bash a.sh":                                   "",
	} {
		var got []string
		for _, script := range hookline.Read(line).Scripts {
			if script.Direct {
				script.Path += "*"
			}
			got = append(got, string(script.Path))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
}

func TestAlways(t *testing.T) {
	// A program that a package runner finds has a * after it.
	for line, want := range map[string]string{
		"jq .x | xargs lint":         "jq xargs lint",
		"npx -y prettier --write .":  "npx prettier*",
		"cd web && npm exec -- lint": "cd npm lint*",
		"test -f a && lint":          "test",
		"if a; then b; fi":           "",
	} {
		var got []string
		for _, command := range hookline.Read(line).Always {
			name := string(command.Args[0])
			if command.FromPackage {
				name += "*"
			}
			got = append(got, name)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
}

package install

import (
	"log"
	"maps"
	"os"
	"testing"

	"github.com/harness/harness/internal/finding"
	"github.com/harness/harness/internal/scratch"
	"github.com/harness/harness/manifest"
)

func TestMain(m *testing.M) {
	if step := os.Getenv(dieAt); step != "" {
		log.Fatal(applyUntil(step))
	}
	os.Exit(scratch.Main(m, scratch.Harness))
}

const (
	settings = ".claude/settings.json"
	sample   = `version: 1
gates: [{name: keep-work, kind: git}]
hooks:
  - {name: format, event: PostToolUse, matcher: Edit|Write, command: "fmt && echo é > <out>", timeout: 30s}
  - {name: chime, event: Stop, command: chime}
`
)

func tryApply(p scratch.Project, text string) error {
	m, err := manifest.Parse(manifest.FileName, []byte(text))
	if err != nil {
		return err
	}
	return written(Run(Site{Root: p.Root}, func() (*Plan, error) { return PlanApply(Site{Root: p.Root}, m, Options{}) }))
}

func tryUninstall(p scratch.Project) error {
	return written(Run(Site{Root: p.Root}, func() (*Plan, error) { return PlanUninstall(Site{Root: p.Root}, nil, false, Options{}) }))
}

func written(plan *Plan, err error) error {
	if err == nil && plan.Findings.Has(finding.Error) {
		return finding.Refusal(plan.Findings)
	}
	return err
}

func must(t scratch.Failer, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("%v", err)
	}
}

func sameTree(t scratch.Failer, what string, got, want map[string]string) {
	t.Helper()
	if !maps.Equal(got, want) {
		t.Fatalf("%s\n got: %q\nwant: %q", what, got, want)
	}
}

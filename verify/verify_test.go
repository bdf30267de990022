package verify_test

import (
	"slices"
	"testing"

	"github.com/harness/harness/install"
	"github.com/harness/harness/internal/scratch"
	"github.com/harness/harness/verify"
)

func TestAnyPathToAProjectGivesTheSameFindings(t *testing.T) {
	p := scratch.New(t)
	p.Write("harness.yaml", "version: 1\nhooks: [{name: done, event: Stop, command: 'true'}]\n")
	p.Sh("git init -q; ln -s . link")
	if _, err := install.Apply(install.Site{Root: p.Root}, install.ApplyOptions{}); err != nil {
		t.Fatal(err)
	}
	p.Write(settings, "{}")
	t.Chdir(p.Root)
	findingsAt := func(root string) verify.Findings {
		site := install.Site{Root: root}
		m, findings := verify.Validate(site)
		return slices.Concat(findings, verify.Contracts(site, m), verify.Package(site, m),
			verify.Doctor(site, root, root), verify.RunHooks(site, root, m))
	}
	want := findingsAt(p.Root)
	if !want.Has(verify.Error) {
		t.Fatalf("the drift isn't found: %v", want)
	}
	// A message may hold how long a hook took.
	isSame := func(a, b verify.Finding) bool { return a.ID == b.ID && a.Place == b.Place }
	for _, root := range []string{".", "link", p.Path("link")} {
		if got := findingsAt(root); !slices.EqualFunc(got, want, isSame) {
			t.Errorf("%s:\n got %v\nwant %v", root, got, want)
		}
	}
}

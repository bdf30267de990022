package contracts

import (
	"maps"
	"os"
	"slices"
	"testing"

	"github.com/harness/harness/internal/project"
	"github.com/harness/harness/internal/scratch"
	"github.com/harness/harness/manifest"
)

func TestMain(m *testing.M) { os.Exit(scratch.Main(m)) }

func TestTokenSetFindsEachFirstOccurrence(t *testing.T) {
	got := newTokenSet([]string{"", "ab", "rule", "rule_a", "rule_b", "absent"}).find([]byte("Rule rule_b ab rule_b rule_"))
	if want := map[string]int{"ab": 12, "rule": 5, "rule_b": 5}; !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestCheckReadsEveryEncoding(t *testing.T) {
	m, err := manifest.Parse(manifest.FileName, []byte(`version: 1
contracts: [{name: c, token: key, within: ["*.md"], files: [a.md, b.md, gone.md], max_lines: 2}]`))
	if err != nil {
		t.Fatal(err)
	}
	p := scratch.New(t)
	p.Write("a.md", "\xFF\xFEk\x00e\x00y\x00")
	p.Write("b.md", "one\r\ntwo\r\nthree")
	p.Write("c.md", "\uFEFFé key\n")
	p.Write("outside.txt", "key")

	var got []string
	for _, f := range Check(project.Shared.At(p.Root), m) {
		got = append(got, f.String()+" "+string(f.ID))
	}
	want := []string{"b.md token-missing", "b.md:3:1 over-budget", "c.md:1:3 token-unregistered", "gone.md missing-file"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

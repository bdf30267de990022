package project_test

import (
	"slices"
	"testing"

	"github.com/harness/harness/internal/project"
	"github.com/harness/harness/internal/scratch"
)

func TestTheNewestFallbackComesFirst(t *testing.T) {
	p := scratch.New(t)
	site := project.Shared.At(p.Root)
	expectOrder := func(when string, err error, want ...string) {
		t.Helper()
		var got []string
		for copied := range site.Snapshots(0) {
			got = append(got, string(copied.Content))
		}
		if err != nil || !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q (%v)", when, got, want, err)
		}
	}
	commit := func(content string) {
		p.Write(site.Snapshot(), content)
		p.Sh("git init -q; git add .; git commit -qm next")
	}

	expectOrder("with nothing", nil, "")
	expectOrder("after a session", site.KeepLastSession([]byte("session")), "", "session")
	expectOrder("outside git", site.KeepLastApply([]byte("first")), "", "first", "session")

	commit("pulled")
	expectOrder("after a pull", nil, "pulled", "pulled", "session", "first")
	expectOrder("after an apply", site.KeepLastApply([]byte("second")), "pulled", "second", "pulled", "session")

	p.Sh("git commit -qm other --allow-empty; rm -r .harness")
	expectOrder("after a commit of something else", nil, "", "second", "pulled", "session")
	expectOrder("after an uninstall", site.KeepLastApply(nil), "", "pulled", "session")
}

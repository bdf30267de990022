package project_test

import (
	"os"
	"slices"
	"testing"

	"github.com/harness/harness/internal/project"
	"github.com/harness/harness/internal/scratch"
)

func TestMain(m *testing.M) { os.Exit(scratch.Main(m)) }

// A copy of a work tree or a submodule has a file named .git, and node_modules is often a link.
func TestWithoutGitATreeHasTheFilesBesideWhatItLeavesOut(t *testing.T) {
	p := scratch.New(t)
	p.Write(".git", "gitdir: /nowhere\n")
	for _, name := range []string{"a.md", "lib/.git/config", "lib/node_modules/x.js", "lib/z.js", "web/z.js"} {
		p.Write(name, "")
	}
	p.Sh("ln -s ../lib/node_modules web/node_modules")
	tree := project.Tree{Site: project.Site{Root: p.Root}}
	if got, want := tree.Names(), []string{"a.md", "lib/z.js", "web/z.js"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

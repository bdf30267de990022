package gitcmd_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/harness/harness/internal/lib/fspath"
	"github.com/harness/harness/internal/scratch"
)

func TestKeepsContent(t *testing.T) {
	t.Parallel()
	p := scratch.New(t)
	for want, lines := range map[bool][]string{
		true: {
			"status", "add -A", "commit -am x", "push", "fetch origin", "tag v2", "branch new", "branch -D old",
			"switch -c new", "checkout -b new", "config user.name me", "stash list",
		},
		false: {
			"pull", "merge main", "stash", "reset --hard", "restore a", "rm a", "apply p", "fetch origin main:main",
			"tag v2 HEAD~1", "branch -f main", "branch new v1", "switch main", "checkout -b new v1",
			"config push.default matching", "config remote.origin.push a:b", "unknown",
		},
	} {
		for _, text := range lines {
			call := lastCall(t, p, "git "+text)
			if got := call.KeepsContent(); got != want {
				t.Errorf("git %s: got %t", text, got)
			}
		}
	}
}

func TestCheckoutPaths(t *testing.T) {
	t.Parallel()
	p := repository(t)
	p.Write("merged", "a file with the name of a branch")
	for _, c := range []struct{ words, source, paths string }{
		{"lonely", "lonely", ""},
		{"merged", "merged", ""},
		{"-b new edited", "", ""},
		{"-- merged", "", "merged"},
		{"edited src", "", "edited src"},
		{"'*.go'", "", "*.go"},
		{"v1 edited", "v1", "edited"},
		{"v1 -- edited src", "v1", "edited src"},
	} {
		call := lastCall(t, p, "git checkout "+c.words)
		source, paths := call.Paths()
		if string(source) != c.source || joined(paths) != c.paths {
			t.Errorf("got %q and %q, want %+v", source, paths, c)
		}
	}
}

func TestSweeps(t *testing.T) {
	t.Parallel()
	p := repository(t)
	for text, want := range map[string]string{
		"git stash":                      "deleted edited src/edited staged",
		"git -C src stash save note":     "deleted edited src/edited staged",
		"git stash -u":                   "deleted edited src/edited staged untracked",
		"git stash push src":             "src/edited",
		"git stash -- edited":            "edited",
		"git restore -s v1 clean":        "clean",
		"git checkout v1 -- clean":       "clean",
		"git -C src rm -rf .":            "src/edited",
		"git stash pop":                  "",
		"git stash list":                 "",
		"git restore edited":             "",
		"git restore -s lonely clean":    "",
		"git restore -s v1 --staged src": "",
		"git checkout v1":                "",
		"git rm --cached clean":          "",
		"git rm -n clean":                "",
	} {
		call := lastCall(t, p, text)
		var wantPaths []fspath.Path
		for name := range strings.FieldsSeq(want) {
			wantPaths = append(wantPaths, fspath.Of(p.Path(name)))
		}
		if got, err := call.Sweeps(); err != nil || !slices.Equal(got, wantPaths) {
			t.Errorf("%s: got %q, want %q", text, got, wantPaths)
		}
	}
}

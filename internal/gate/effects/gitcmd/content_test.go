package gitcmd_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/harness/harness/internal/gate/effects/gitcmd"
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
			call, _ := lastCall(t, p, "git "+text)
			if got := call.KeepsContent(); got != want {
				t.Errorf("git %s: got %t", text, got)
			}
		}
	}
}

func TestStaged(t *testing.T) {
	t.Parallel()
	p := repository(t)
	for _, c := range []struct {
		line         string
		commits, all bool
		added        string
		// unclear is the call that keeps the commit from being known.
		unclear string
	}{
		{line: "git add -A &&"},
		{line: "git commit --dry-run &&"},
		{line: "git commit -m x &&", commits: true},
		{line: "git commit -am x &&", commits: true, all: true},
		{line: "git add clean edited && git commit &&", commits: true, added: "edited"},
		{line: "git -C src add . && git commit &&", commits: true, added: "src/edited"},
		{line: "git add -u && git commit &&", commits: true, added: "deleted edited src/edited staged"},
		{line: "git add -A && git commit &&", commits: true, added: "deleted edited src/edited staged untracked"},
		{line: "git add -n . && git commit &&", commits: true},
		{line: "git commit && git add edited &&", commits: true},
		{line: "git commit -a;", unclear: "git commit -a"},
		{line: "git commit edited &&", unclear: "git commit edited"},
		{line: "git commit -p &&", unclear: "git commit -p"},
		{line: "git add -p && git commit &&", unclear: "git add -p"},
		{line: "git add $FILE && git commit &&", unclear: "git add …"},
	} {
		push, line := lastCall(t, p, c.line+" git push")
		calls := gitcmd.Calls(nil, line)
		staging, unclearCall := gitcmd.Staged(calls[:len(calls)-1], push.Command)
		unclear := ""
		if unclearCall != nil {
			unclear = unclearCall.String()
		}
		added := strings.Join(slices.Sorted(slices.Values(staging.Added)), " ")
		if staging.Commits != c.commits || staging.All != c.all || added != c.added || unclear != c.unclear {
			t.Errorf("got %+v and unclear %q, want %+v", staging, unclear, c)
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
		call, line := lastCall(t, p, "git checkout "+c.words)
		source, paths := call.CheckoutPaths(line.Dir)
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
		call, _ := lastCall(t, p, text)
		var wantPaths []string
		for name := range strings.FieldsSeq(want) {
			wantPaths = append(wantPaths, p.Path(name))
		}
		if got := slices.Sorted(slices.Values(call.Sweeps())); !slices.Equal(got, wantPaths) {
			t.Errorf("%s: got %q, want %q", text, got, wantPaths)
		}
	}
}

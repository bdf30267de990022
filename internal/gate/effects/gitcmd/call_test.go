package gitcmd_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/harness/harness/internal/cmdline/shell"
	"github.com/harness/harness/internal/gate/effects/gitcmd"
	"github.com/harness/harness/internal/scratch"
)

func TestCalls(t *testing.T) {
	t.Parallel()
	p := scratch.New(t)
	p.Sh(`git init -q; git config alias.co checkout; git config alias.back 'co -'; git config alias.status push
		git config alias.save '!git add -A && git commit -m'`)
	// Each call is written as its subcommand and the words after that.
	for text, want := range map[string]string{
		"git status -s":                        "status -s",
		"/usr/bin/git log":                     "log",
		"git-reset --hard":                     "reset --hard",
		"git -C src -c a.b=c --no-pager diff":  "diff",
		"git --git-dir .git log":               "log",
		"sudo env A=1 git push":                "push",
		"git add . && sh -c 'git commit' | wc": "add .; commit",
		"git":                                  "help",
		"git --version":                        "help",
		"git reset --help":                     "help --help",
		"$GIT push":                            "push",
		"$TOOL reset --hard":                   "reset --hard",

		"echo git push": "",
		"gitk --all":    "",
		"git-unknown x": "",
		"$TOOL clean":   "",

		"git co main":                            "checkout main",
		"git back":                               "checkout -",
		"git status":                             "status",
		"git save note":                          "add -A; commit -m note",
		"git -c alias.co=commit co":              "commit",
		"git config alias.up 'push -f'; git up":  "config alias.up push -f; push -f",
		"git unknown":                            "unknown",
		"git rebase -x 'git clean -f' main":      "rebase -x git clean -f main; clean -f",
		"git bisect run git diff":                "bisect run git diff; diff",
		"git submodule foreach git reset --hard": "submodule foreach git reset --hard; reset --hard",
	} {
		var calls []string
		for _, call := range readLine(t, p, text).Calls {
			calls = append(calls, joined(append([]shell.Word{call.Subcommand}, call.Rest...)))
		}
		if got := strings.Join(calls, "; "); got != want {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}

func TestRepo(t *testing.T) {
	t.Parallel()
	p := scratch.New(t)
	for _, c := range []struct {
		line, dir string
		env       []string
	}{
		{"git log", p.Root, nil},
		{"git -C a -C b log", p.Path("a/b"), nil},
		{"git -C a -C /srv log", "/srv", nil},
		{"cd /srv && git -C a log", "/srv/a", nil},
		{"GIT_DIR=/a git log", p.Root, []string{"GIT_DIR=/a"}},
		{"GIT_DIR=/a git --git-dir=/b log", p.Root, []string{"GIT_DIR=/b"}},
		{"git --work-tree /a log", p.Root, []string{"GIT_WORK_TREE=/a"}},
	} {
		call := lastCall(t, p, c.line)
		repo, known := call.Repo()
		if !known || string(repo.Dir) != c.dir || !slices.Equal(repo.Env, c.env) {
			t.Errorf("%s: got %+v (known: %t), want %s with %q", c.line, repo, known, c.dir, c.env)
		}
	}
	for _, text := range []string{"git -C $DIR log", "cd $DIR && git log", "GIT_DIR=$DIR git log"} {
		call := lastCall(t, p, text)
		if repo, known := call.Repo(); known {
			t.Errorf("%s: got %+v, want an unknown repository", text, repo)
		}
	}
}

func TestEffect(t *testing.T) {
	t.Parallel()
	p := scratch.New(t)
	for want, lines := range map[gitcmd.Effect][]string{
		gitcmd.Inspects: {
			"status", "log -p", "diff $REV", "push --help", "push -n", "clean -nfd", "add --dry-run .",
			"commit --dry-run", "apply --check p", "bisect log", "branch", "branch -avv", "branch --list 'a*'",
			"branch --contains HEAD", "config user.name", "config --get-regexp a b", "config -l", "fsck",
			"hash-object a", "notes", "reflog", "reflog show main", "reflog expire -n --all", "remote -v",
			"remote get-url origin", "stash list", "stash show -p", "submodule status", "symbolic-ref HEAD", "tag",
			"tag -l 'v*'", "tag -v v1", "worktree list", "worktree prune -n",
		},
		gitcmd.Writes: {
			"add .", "commit -n", "commit -m --dry-run", "fetch -n", "merge -n main", "clean -f -e -n", "push",
			"apply p", "apply --stat --apply p", "bisect good", "branch new", "branch -d old", "branch -m new",
			"branch --unset-upstream", "config user.name me", "config --unset user.name", "config -e",
			"fsck --lost-found", "hash-object -w a", "notes add", "reflog expire --all", "remote add a b", "stash",
			"stash -m list", "stash -- list", "stash pop", "submodule update", "symbolic-ref HEAD refs/heads/a",
			"tag v1", "tag -d v1", "worktree add a", "worktree prune",
		},
		gitcmd.Unresolved: {"unknown", "$VERB", "stash $VERB", "reflog $VERB", "difftool -x script"},
	} {
		for _, text := range lines {
			call := lastCall(t, p, "git "+text)
			if got := call.Effect(); got != want {
				t.Errorf("git %s: got effect %d, want %d", text, got, want)
			}
		}
	}
}

func TestMatches(t *testing.T) {
	t.Parallel()
	p := scratch.New(t)
	for _, c := range []struct {
		pattern, line string
		want          bool
	}{
		{"git", "git log", true},
		{"git push", "git -C . push origin main", true},
		{"git push", "git stash push", false},
		{"git re*", "git rebase main", true},
		{"git push --force", "git push origin -uf", true},
		{"git push --force", "git push origin +main", true},
		{"git push --force", "git push --force-with-lease", false},
		{"git push -d", "git push origin :old", true},
		{"git push origin main", "git push -u origin topic main", true},
		{"git push origin main", "git push main origin", false},
		{"git commit -m 'wip*'", "git commit --message=wip2", true},
		{"git commit -m 'wip*'", "git commit -m done", false},
		{"hg push", "git push", false},
	} {
		call := lastCall(t, p, c.line)
		if got := call.Matches(pattern(t, c.pattern)); got != c.want {
			t.Errorf("%q against %q: got %t", c.line, c.pattern, got)
		}
	}
}

func TestWithout(t *testing.T) {
	t.Parallel()
	p := scratch.New(t)
	for text, wantOthers := range map[string]bool{"git push -f origin": false, "git push -f --no-verify": true} {
		call := lastCall(t, p, text)
		rest, others := call.Without(pattern(t, "git push --force"))
		if others != wantOthers || rest.Parsed.Has("force") {
			t.Errorf("%s: got %+v (others: %t)", text, rest.Parsed.Options, others)
		}
		if !call.Parsed.Has("force") {
			t.Errorf("%s: the call itself lost its option", text)
		}
	}
}

func pattern(t *testing.T, text string) shell.Pattern {
	t.Helper()
	parsed, err := shell.ParsePattern(text)
	if err != nil {
		t.Fatal(err)
	}
	return parsed
}

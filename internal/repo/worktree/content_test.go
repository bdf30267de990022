package worktree_test

import (
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"github.com/harness/harness/internal/lib/fspath"
	"github.com/harness/harness/internal/repo/git"
	"github.com/harness/harness/internal/repo/worktree"
	"github.com/harness/harness/internal/scratch"
)

// TestNow also holds each entry to the one that git add -A goes on to store.
func TestNow(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ name, script, want string }{
		{"clean", "touch a; mkdir empty", ""},
		{"modified", "echo 2 >a", "~a"},
		{"staged", "echo 2 >a; git add a", "~a"},
		{"staged and modified", "echo 2 >a; git add a; echo 33 >a", "~a"},
		{"staged and taken back", "echo 22 >a; git add a; echo a >a", ""},
		{"deleted", "rm a", "-a"},
		{"removed", "git rm -q a", "-a"},
		{"removed from the index only", "git rm -q --cached a", ""},
		{"added and deleted", "touch new; git add new; rm new", ""},
		{"intended to add", "echo 1 >new; git add -N new", "+new"},
		{"renamed", "git mv a z", "-a +z"},
		{"untracked", "mkdir d; touch d/x d/y", "+d/x +d/y"},
		{"a folder for a file", "rm a; mkdir a; touch a/x", "-a +a/x"},
		{"ignored", "touch x.log", ""},
		{"ignored but added", "touch x.log; git add -f x.log", "+x.log"},
		{"links", "ln -s a good; ln -s nowhere broken; ln -s src folder", "+broken +folder +good"},
		{"a link for a file", "ln -sf src/b a", "~a"},
		{"executable", "touch new; chmod +x a new", "~a +new"},
		{"run bits switched off", "git config core.fileMode false; touch new; chmod +x a new", "+new"},
		{"line ends that git converts", `git config core.autocrlf input; printf 'a\r\n' | tee a >new`, "+new"},
		{"odd names", `touch -- -n ' a b ' '"q"' '*' 'c\d' é`, `+ a b  +"q" +* +-n +c\d +é`},
		{"a line break in a name", "touch 'x\ny' 'z\r'; git add x*", "+x\ny +z\r"},
		{"both modified", conflict("echo 2 >a", "echo 3 >a"), "~a"},
		{"a conflict settled as ours", conflict("echo 2 >a", "echo 3 >a") + "; echo 2 >a", ""},
		{"deleted by us", conflict("rm a", "echo 3 >a"), "+a"},
		{"deleted by them", conflict("echo 2 >a", "rm a"), ""},
		{
			"SHA-256",
			"rm -rf .git; git init -q --object-format=sha256; git add .; git commit -qm x; ln -s a link; echo 2 >a",
			"~a +link",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			p := repository(t, c.script)
			state := now(t, p.Root)
			if got := summary(state.Changes); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
			ids := strings.Fields(p.Sh("git add -A 2>/dev/null; git rev-parse HEAD 'HEAD^{tree}'; git write-tree"))
			commit, tree, added := ids[0], ids[1], ids[2]
			if state.Commit != commit || state.Tree != tree {
				t.Errorf("got %+v, want commit %s and tree %s", state, commit, tree)
			}
			checkAgainstGit(t, p, state.Changes, tree, added)
		})
	}
}

func TestBeforeTheFirstCommit(t *testing.T) {
	t.Parallel()
	p := scratch.New(t)
	p.Sh("git init -q; touch staged untracked; git add staged")
	before := now(t, p.Root)
	if before.Commit != "" || summary(before.Changes) != "+staged +untracked" {
		t.Errorf("got %+v", before)
	}
	p.Sh("git commit -qm first; echo 2 >untracked")
	if got := summary(diff(t, p.Root, before, now(t, p.Root))); got != "~untracked" {
		t.Errorf("after the commit: got %q", got)
	}
}

func TestOutsideARepository(t *testing.T) {
	t.Parallel()
	if _, err := worktree.Open(fspath.Of(scratch.New(t).Root)); !errors.Is(err, worktree.ErrNoRepository) {
		t.Errorf("got %v", err)
	}
}

func TestReadingWritesNothingIntoTheRepository(t *testing.T) {
	t.Parallel()
	p := repository(t, "echo 2 >a; echo 3 >new; touch -t 200001010000 src/b")
	const checksums = "find .git -type f | sort | xargs cksum"
	before := p.Sh(checksums)
	now(t, p.Root)
	if after := p.Sh(checksums); after != before {
		t.Errorf("before:\n%s\nafter:\n%s", before, after)
	}
}

func TestASubmodule(t *testing.T) {
	t.Parallel()
	p := repository(t, `git init -q ../lib; (cd ../lib; echo 1 >x; git add .; git commit -qm first)
		git -c protocol.file.allow=always submodule -q add ../lib lib
		git config submodule.lib.ignore all; git commit -qm lib`)
	previous := now(t, p.Root)
	// Each script runs in the submodule, after those before it.
	for _, c := range []struct{ script, sincePrevious, sinceHead string }{
		{"touch x", "", ""},
		{"echo 2 >x", "~lib", "~lib"},
		{"git add x", "", "~lib"},
		{"echo 33 >x", "~lib", "~lib"},
		{"git checkout -q HEAD x", "~lib", ""},
		{"touch untracked", "~lib", "~lib"},
		{"git add .; git commit -qm second", "~lib", "~lib"},
	} {
		p.Sh("cd lib; " + c.script)
		state := now(t, p.Root)
		sincePrevious, sinceHead := summary(diff(t, p.Root, previous, state)), summary(state.Changes)
		if sincePrevious != c.sincePrevious || sinceHead != c.sinceHead {
			t.Errorf("got %q and %q, want %+v", sincePrevious, sinceHead, c)
		}
		previous = state
	}
	p.Sh("git config --unset submodule.lib.ignore; git commit -qam update")
	checkAgainstGit(t, p, previous.Changes, "HEAD~1", "HEAD")
}

func TestANestedRepositoryIsLeftOut(t *testing.T) {
	t.Parallel()
	p := repository(t, "git worktree add -q --detach inner; touch inner/new")
	if got := summary(now(t, p.Root).Changes); got != "" {
		t.Errorf("got %q", got)
	}
}

func TestAProjectBelowTheTop(t *testing.T) {
	t.Parallel()
	// As a pattern, the folder's name would also match src.
	p := repository(t, "mkdir 's*'; echo 1 >'s*/a'; git add .; git commit -qm project")
	root := p.Path("s*")
	before := now(t, root)

	p.Sh("echo 2 | tee a src/b 's*/a' >'s*/new'")
	if got := summary(now(t, root).Changes); got != "~a +new" {
		t.Errorf("Now: got %q", got)
	}
	committed, err := open(t, root).Committed([]worktree.Version{{Name: "src/b"}, {Name: "new"}})
	if got := summary(committed.Changes); err != nil || got != "+new" {
		t.Errorf("Committed: got %q, %v", got, err)
	}
	p.Sh("git add .; git commit -qm work")
	if got := summary(diff(t, root, before, now(t, root))); got != "~a +new" {
		t.Errorf("Diff: got %q", got)
	}
}

func TestProject(t *testing.T) {
	t.Parallel()
	p := repository(t, "git worktree add -q --detach ../linked; git clone -q . ../clone")
	for _, c := range []struct {
		one, other string
		same       bool
	}{
		{".", "../linked", true},
		{"src", "../linked/src", true},
		{".", "src", false},
		{".", "../clone", false},
	} {
		same := open(t, p.Path(c.one)).Project() == open(t, p.Path(c.other)).Project()
		if same != c.same {
			t.Errorf("%s and %s are the same project: got %t", c.one, c.other, same)
		}
	}
}

func TestIgnores(t *testing.T) {
	t.Parallel()
	p := repository(t, "touch kept.log; git add -f kept.log; echo /out >src/.gitignore")
	for _, c := range []struct {
		root string
		name worktree.Path
		want bool
	}{
		{".", "a", false},
		{".", "new", false},
		{".", "kept.log", false},
		{".", "out", false},
		{".", "src/x.log", true},
		{".", ".git/config", true},
		{"src", "out", true},
		{"src", "b", false},
	} {
		if got, err := open(t, p.Path(c.root)).Ignores(c.name); got != c.want || err != nil {
			t.Errorf("%s in %s: got %t", c.name, c.root, got)
		}
	}
}

func TestAt(t *testing.T) {
	t.Parallel()
	p := repository(t, "git tag -am first v1; echo 2 >a; git commit -qam second; echo 3 >a")
	tree := open(t, p.Root)
	for revision, commit := range map[string]string{"HEAD": "main", "HEAD~1": "main~1", "v1": "main~1"} {
		ids := strings.Fields(p.Sh("git log -1 --format='%H %T' " + commit))
		got, err := tree.At(revision)
		if err != nil || got.Commit != ids[0] || got.Tree != ids[1] || len(got.Changes) > 0 {
			t.Errorf("%s: got %+v, want %q", revision, got, ids)
		}
	}
	for _, revision := range []string{"missing", "HEAD~2", "--all"} {
		if got, err := tree.At(revision); got.Commit != "" || err != nil {
			t.Errorf("%s: got %+v", revision, got)
		}
	}
}

// TestCommitted also holds each state to the commit that git goes on to make.
func TestCommitted(t *testing.T) {
	t.Parallel()
	const work = "echo 2 >a; git add a; echo 33 >a; rm src/b; touch new other"
	staged := worktree.Version{Name: "a", Staged: git.Object{Mode: "100644", ID: git.BlobID([]byte("2\n"), 40)}}
	for commands, versions := range map[string][]worktree.Version{
		"git commit":                        {staged},
		"git add a; git commit":             {staged, {Name: "a"}},
		"git add new; git commit":           {staged, {Name: "new"}},
		"git commit src/b":                  {{Name: "src/b", Deleted: true}},
		"git commit -a":                     {{Name: "a"}, {Name: "src/b", Deleted: true}},
		"git commit -i .gitignore":          {staged, {Name: ".gitignore"}},
		"git rm -qf --cached a; git commit": {{Name: "a", Deleted: true}},
	} {
		p := repository(t, work)
		predicted, err := open(t, p.Root).Committed(versions)
		p.Sh(commands + " -qm work")

		made, atErr := open(t, p.Root).At("HEAD")
		if got := summary(diff(t, p.Root, predicted, made)); got != "" || errors.Join(err, atErr) != nil {
			t.Errorf("%s: the commit differs in %q (%v, %v)", commands, got, err, atErr)
		}
	}
}

func TestAStateSurvivesJSON(t *testing.T) {
	t.Parallel()
	for _, name := range []worktree.Path{"plain", "é", "not \xff UTF-8", "a\nb", `"a\b"`} {
		state := worktree.Content{Tree: "tree", Changes: []worktree.Change{{Path: name, To: "100644 id"}}}
		text, err := json.Marshal(state)
		if err != nil {
			t.Fatal(err)
		}
		var read worktree.Content
		if err := json.Unmarshal(text, &read); err != nil || !read.Identical(state) {
			t.Errorf("%q: got %+v, %v", name, read, err)
		}
	}
}

package main

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/harness/harness/internal/cmdline/shell"
	"github.com/harness/harness/internal/scratch"
)

// randomTree builds a work tree in which every version of every file has a content of its own.
type randomTree struct {
	t        *rapid.T
	p        scratch.Project
	versions int
	// staged has the text of each staged version that the work tree has written over.
	staged map[string]string
}

var oddNames = []string{
	"plain", "with space", "-dash", "it's", `"quoted"`, "new\nline", "tab\t", "ünï", "star*", "[a]", `back\slash`, ":colon", ".dot",
	"$(x)", strings.Repeat("long", 60), "a.txt",
}

func quoted(name string) string { return string(shell.Quote([]string{name})) }

// write gives a path a new version, and returns its text.
func (r *randomTree) write(name string) string {
	r.versions++
	text := fmt.Sprint("version ", r.versions)
	r.p.Write(name+"~", "")
	err := errors.Join(os.Remove(r.p.Path(name+"~")), os.RemoveAll(r.p.Path(name)))
	if rapid.IntRange(0, 5).Draw(r.t, "link") == 0 {
		err = errors.Join(err, os.Symlink(text, r.p.Path(name)))
	} else {
		text += rapid.SampledFrom([]string{"", "\n", "\r\n", "\x00\xff", "\xef\xbb\xbf"}).Draw(r.t, "end")
		r.p.Write(name, text)
		err = errors.Join(err, os.Chmod(r.p.Path(name), rapid.SampledFrom([]fs.FileMode{0o644, 0o755, 0o600, 0o444, 0o750}).Draw(r.t, "mode")))
	}
	if err != nil {
		r.t.Fatal(err)
	}
	return text
}

// fill gives the repository in a folder files of each kind, and returns the uncommitted ones.
func (r *randomTree) fill(dir string) []string {
	git := "git --literal-pathspecs -C " + quoted(dir+".") + " "
	r.p.Write(dir+".gitignore", "*.local\n")
	kinds := map[string]string{}
	for range rapid.IntRange(1, 8).Draw(r.t, "files") {
		name := rapid.SampledFrom([]string{"", "d/", "d/e f/", "ö/"}).Draw(r.t, "folder") + rapid.SampledFrom(oddNames).Draw(r.t, "name")
		kinds[name] = rapid.SampledFrom(strings.Fields("clean changed staged both added untracked ignored")).Draw(r.t, "kind")
	}
	names := slices.Sorted(maps.Keys(kinds))
	for _, name := range names {
		if slices.Contains([]string{"clean", "changed", "staged", "both"}, kinds[name]) {
			r.write(dir + name)
		}
	}
	r.p.Sh(git + "add -A; " + git + "commit -qm files")
	var uncommitted []string
	for _, name := range names {
		path := dir + name
		switch kinds[name] {
		case "clean":
			continue
		case "ignored":
			path += ".local"
		case "staged", "both", "added":
			text := r.write(path)
			r.p.Sh(git + "add -- " + quoted(name))
			if kinds[name] == "staged" {
				uncommitted = append(uncommitted, path)
				continue
			}
			r.staged[path] = text
		}
		r.write(path)
		uncommitted = append(uncommitted, path)
	}
	return uncommitted
}

// lose returns a script that destroys some work.
func (r *randomTree) lose(uncommitted []string, isNested bool) string {
	ways := []string{"git reset -q --hard", "git checkout -q -- .", "git clean -qfd", "git clean -qffdx", "rm -rf d ö", "git stash -qu && git stash drop -q || :"}
	if isNested {
		ways = append(ways, "git -C nested reset -q --hard", "rm -rf nested")
	}
	for _, name := range uncommitted {
		ways = append(ways, "rm -f -- "+quoted(name))
	}
	return strings.Join(rapid.SliceOfN(rapid.SampledFrom(ways), 1, 3).Draw(r.t, "losses"), " || :\n") + " || :"
}

func TestARestoreReturnsTheSavedBytesOfAnyWorkTree(t *testing.T) {
	outer := committedWith(t, onlyRecovery)
	scratch.SeedProperties(t)
	dir, runs, restored := t.TempDir(), 0, 0
	rapid.Check(t, func(t *rapid.T) {
		runs++
		r := &randomTree{t: t, p: scratch.In(t, fmt.Sprint(dir, "/", runs)), staged: map[string]string{}}
		r.p.Env = outer.Env
		r.p.Sh("git clone -q --template= " + quoted(outer.Root) + " .")
		uncommitted := r.fill("")
		isNested := rapid.Bool().Draw(t, "nested")
		if isNested {
			r.p.Sh("git init -q --template= nested")
			uncommitted = append(uncommitted, r.fill("nested/")...)
		}
		untouched, saved := everything(t, r.p.Root, true), everything(t, r.p.Root, false)
		if out := hook(r.p, "PreToolUse", line("./script")); out != "" || !maps.Equal(untouched, everything(t, r.p.Root, true)) {
			t.Fatalf("saving changed a file, or said %q", out)
		}
		r.p.Sh(r.lose(uncommitted, isNested))
		hook(r.p, "PostToolUse", line("./script"))
		edited := map[string]bool{}
		for _, name := range uncommitted {
			if edited[name] = rapid.IntRange(0, 4).Draw(t, "edited") == 0; edited[name] {
				r.write(name)
			}
		}
		left := everything(t, r.p.Root, false)
		out, _ := r.p.Try("harness restore last")
		now := everything(t, r.p.Root, false)
		stillStaged, _ := r.p.Try("for d in . nested; do git -C $d ls-files -s | cut -d' ' -f2 | git -C $d cat-file --batch; done")
		for _, name := range uncommitted {
			text, wasStaged := r.staged[name]
			isTakenBack := left[name] != saved[name] && !edited[name]
			switch {
			case edited[name] && now[name] != left[name]:
				t.Fatalf("the later edit of %q was written over:\n%s", name, out)
			case !edited[name] && now[name] != saved[name] && !sameText(now[name], saved[name], left[name]):
				t.Fatalf("%q is %q, and was %q:\n%s", name, now[name], saved[name], out)
			case wasStaged && isTakenBack && !strings.Contains(stillStaged, text) && !strings.HasSuffix(now[name+".staged"], " "+text):
				t.Fatalf("the staged version of %q is gone:\n%s", name, out)
			case isTakenBack:
				restored++
			}
		}
		for name, was := range withoutGit(maps.Clone(left)) {
			if !slices.Contains(uncommitted, name) && now[name] != was {
				t.Fatalf("%q, which wasn't lost, has changed:\n%s", name, out)
			}
		}
		if now[".git/index"] != left[".git/index"] {
			t.Fatal("the restore wrote the index")
		}
	})
	if restored < runs/2 {
		t.Errorf("only %d files were restored in %d runs", restored, runs)
	}
}

// sameText reports whether a call left a file its text with another mode, and the restore left it so.
func sameText(now, saved, left string) bool {
	_, text, _ := strings.Cut(saved, " ")
	return now == left && strings.HasSuffix(left, " "+text)
}

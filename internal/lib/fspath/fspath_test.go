package fspath_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/harness/harness/internal/lib/fspath"
	"github.com/harness/harness/internal/scratch"
)

func TestEachSystemComparesInItsOwnWay(t *testing.T) {
	const composed, decomposed = "/donn\u00e9es", "/donne\u0301es"
	for _, c := range []struct {
		goos      string
		dir, path fspath.Path
		want      string
	}{
		{"linux", "/a", "/a", "."},
		{"linux", "/a", "/a/b/c", "b/c"},
		{"linux", "/", "/a", "a"},
		{"linux", "/", "/", "."},
		{"linux", "/a", "/ab", ""},
		{"linux", "/a/b", "/a", ""},
		{"linux", "/a", "/A/b", ""},
		{"linux", composed, decomposed, ""},
		{"linux", "", "/a", ""},
		{"linux", "/", "", ""},
		{"darwin", "/p/.git", "/P/.GIT/Config", "Config"},
		{"darwin", composed, decomposed + "/B", "B"},
		{"darwin", "/a", "/Ab", ""},
		{"darwin", "/p", "/p" + decomposed, composed[1:]},
		{"windows", "C:/Users/Kim", "c:/users/kim/App/a.go", "App/a.go"},
		{"windows", "C:/", "C:/a", "a"},
		{"windows", "C:/a", "D:/a", ""},
		{"windows", "//nas/team/", "//NAS/Team/a", "a"},
		{"windows", "//nas/team/", "//nas/other/a", ""},
	} {
		if name, isBelow := fspath.SystemOf(c.goos).Cut(c.dir, c.path); name != c.want || isBelow != (name != "") {
			t.Errorf("%s from %s on %s: got %q, %v, want %q", c.path, c.dir, c.goos, name, isBelow, c.want)
		}
	}
}

func TestEachSystemReadsItsOwnSpellings(t *testing.T) {
	for _, c := range []struct{ goos, dir, text, want string }{
		{"linux", "/p", `a\b`, `/p/a\b`},
		{"linux", "/p", "/c/work", "/c/work"},
		{"linux", "/p", "C:/work", "/p/C:/work"},
		{"linux", "/p", ".git.", "/p/.git."},
		{"darwin", "/p", "//a/./b/../c/", "/a/c"},
		{"windows", "C:/p", `src\a.go`, "C:/p/src/a.go"},
		{"windows", "C:/p", `.\..\q/`, "C:/q"},
		{"windows", "C:/p", `..\..\..`, "C:/"},
		{"windows", "C:/p", `d:\work\app`, "D:/work/app"},
		{"windows", "C:/p", "d:", "D:/"},
		{"windows", "C:/p", "/d/work", "D:/work"},
		{"windows", "C:/p", "/d", "D:/"},
		{"windows", "C:/p", "/d:/work", "D:/work"},
		{"windows", "C:/p", "/cygdrive/d/work", "D:/work"},
		{"windows", "C:/p", "/mnt/d/work", "D:/work"},
		{"windows", "C:/p", "d/work", "C:/p/d/work"},
		{"windows", "C:/p", "mnt/d", "C:/p/mnt/d"},
		{"windows", "D:/p", `\dev\app`, "D:/dev/app"},
		{"windows", "D:/p", `\`, "D:/"},
		{"windows", "D:/p", "/dev/null", "/dev/null"},
		{"windows", "C:/p", `\\?\c:\work`, "C:/work"},
		{"windows", "C:/p", `\\nas\team\a\..\..`, "//nas/team/"},
		{"windows", "C:/p", `\\?\UNC\nas\team\a`, "//nas/team/a"},
		{"windows", "//nas/team/p", `\q`, "//nas/team/q"},
		{"windows", "C:/p", `.git.\config `, "C:/p/.git/config"},
		{"windows", "C:/p", ".env::$data", "C:/p/.env"},
	} {
		system := fspath.SystemOf(c.goos)
		if got := system.Clean(system.From(c.dir, c.text)); got != c.want {
			t.Errorf("%s in %s on %s: got %s, want %s", c.text, c.dir, c.goos, got, c.want)
		}
	}
}

func TestEveryWayUpwardsEndsAtARoot(t *testing.T) {
	defer func(local fspath.System) { fspath.Local = local }(fspath.Local)
	for _, c := range []struct{ goos, text, want string }{
		{"linux", "/a/b/", "/a/b /a /"},
		{"windows", `c:\users\.config\`, "C:/users/.config C:/users C:/"},
		{"windows", `\\nas\team\a`, "//nas/team/a //nas/team/"},
		{"windows", "a", ""},
	} {
		fspath.Local = fspath.SystemOf(c.goos)
		var way []string
		for dir := range fspath.Of(c.text).Upwards {
			way = append(way, string(dir))
		}
		if got := strings.Join(way, " "); got != c.want {
			t.Errorf("from %s on %s: got %s, want %s", c.text, c.goos, got, c.want)
		}
	}
}

func TestLocate(t *testing.T) {
	p := scratch.New(t)
	p.Sh("mkdir -p a/b; touch a/f; ln -s a/b deep; ln -s a/f alias; ln -s gone/x dangling; ln -s loop loop")
	root := fspath.Of(p.Root)

	for _, c := range []struct {
		text, resolved, entry string
		exists, isDir         bool
	}{
		{"a/f", "a/f", "a/f", true, false},
		{"./a//b/", "a/b", "a/b", true, true},
		{"alias", "a/f", "alias", true, false},
		{"deep", "a/b", "deep", true, true},
		{"deep/", "a/b", "a/b", true, true},
		{"deep/../f", "a/f", "a/f", true, false},
		{"deep/new/file", "a/b/new/file", "a/b/new/file", false, false},
		{"new/../alias", "a/f", "alias", true, false},
		{"a/f/", "a/f", "a/f", false, false},
		{"dangling", "gone/x", "dangling", false, false},
		{"loop", "loop", "loop", false, false},
		{strings.Repeat("./", 5000) + "alias", "a/f", "alias", true, false},
	} {
		want := fspath.Location{Resolved: root.Join(c.resolved), Entry: root.Join(c.entry), Exists: c.exists, IsDir: c.isDir}
		if got := root.Locate(c.text); got != want {
			t.Errorf("%.40s: got %+v, want %+v", c.text, got, want)
		}
	}
	if got := fspath.Resolve("a/f"); got != "" {
		t.Errorf("a relative text leads to %s", got)
	}
}

func TestWalkTakesTheNearestFirst(t *testing.T) {
	p := scratch.New(t)
	p.Sh("mkdir -p a/deep skipped; touch a/deep/1 a/2 skipped/3 z; ln -s a link")

	var names []string
	for name := range fspath.Of(p.Root).Walk(func(name string) bool { return name != "skipped" }) {
		names = append(names, name)
	}
	if want := strings.Fields("a link skipped z a/2 a/deep a/deep/1"); !slices.Equal(names, want) {
		t.Errorf("got %q, want %q", names, want)
	}
}

func TestTheHome(t *testing.T) {
	t.Setenv("HOME", "/home/kim/")
	if got := fspath.ExpandHome("~/a/"); got != "/home/kim/a/" {
		t.Errorf("~/a/ is %s", got)
	}
	for path, want := range map[fspath.Path]string{"/home/kim": "~", "/home/kim/a": "~/a", "/home/kimi": "/home/kimi"} {
		if got := path.WithTilde(); got != want {
			t.Errorf("%s is shown as %s, want %s", path, got, want)
		}
	}
}

func TestAnyPathSurvivesJSON(t *testing.T) {
	const path fspath.Path = "/a\xff\\\"\n/é"
	var read fspath.Path
	text, err := json.Marshal(path)
	if err != nil || json.Unmarshal(text, &read) != nil || read != path {
		t.Errorf("%s was read as %q: %v", text, read, err)
	}
}

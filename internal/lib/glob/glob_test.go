package glob_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/harness/harness/internal/lib/fspath"
	"github.com/harness/harness/internal/lib/glob"
	"github.com/harness/harness/internal/scratch"
)

func TestMatch(t *testing.T) {
	for _, c := range []struct {
		patterns, path string
		want           bool
	}{
		{"*.pem", "a/b/key.pem", true},
		{"/*.pem", "a/key.pem", false},
		{"gen/", "a/gen/x", true},
		{"gen/", "gen", false},
		{"src/**", "src", false},
		{"src/**/*.{ts,tsx}", "src/a.tsx", true},
		{".env* !.env.example", ".env.example", false},
		{"secret/ !secret/a", "secret/a", true},
		{"*", ".", false},
	} {
		if got := glob.Match(strings.Fields(c.patterns), c.path, false); got != c.want {
			t.Errorf("%s on %s: got %v", c.patterns, c.path, got)
		}
	}
}

func TestOutsidePatterns(t *testing.T) {
	t.Setenv("HOME", "/home/kim")
	patterns := []string{"~/.ssh/*", "!*.pub", "//etc/ssl/**", "*.pem"}
	for path, want := range map[fspath.Path]bool{
		"/home/kim/.ssh/id": true, "/home/kim/.ssh/id.pub": false, "/home/lee/.ssh/id": false,
		"/etc/ssl/a/b": true, "/home/kim/a.pem": false,
	} {
		if got := glob.Lists(patterns, path, false); got != want {
			t.Errorf("%s: got %v", path, got)
		}
	}

	for pattern, want := range map[string]fspath.Path{"~/.ssh/id_*": "/home/kim/.ssh", "//etc/a": "/etc/a", "//**": "/"} {
		if got := glob.Base(pattern); got != want {
			t.Errorf("the base of %s is %s, want %s", pattern, got, want)
		}
	}
}

func TestExpandFindsWhatAShellDoes(t *testing.T) {
	p := scratch.New(t)
	p.Sh("mkdir -p a/b; touch a/x a/.y a/b/z '{c}'")

	for pattern, want := range map[string]string{
		"a/*": "a/b a/x", "a/.*": "a/.y", "**/x": "a/x", "**/z": "", "{c}": "{c}", "a": "a", "none": "", "a/[": "",
	} {
		got := strings.Join(glob.Expand(p.Path(pattern)), " ")
		if got = strings.ReplaceAll(got, p.Root+"/", ""); got != want {
			t.Errorf("%s: got %q, want %q", pattern, got, want)
		}
	}
}

func TestFindsAnyAgreesWithExpand(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{"a.txt", ".env", "{b}.md"} {
		if err := os.WriteFile(filepath.Join(dir, name), nil, 0o600); err != nil {
			t.Fatal(err)
		}
	}

	for pattern, want := range map[string]bool{
		"*": true, "?.txt": true, ".e*": true, "{b}*": true, "**.md": true,
		"*env": false, "{a,b}*": false, "*.go": false, "none/*": false, "a.txt/*": false, "[*": false,
	} {
		pattern = filepath.Join(dir, pattern)
		if glob.FindsAny(pattern) != want || (len(glob.Expand(pattern)) > 0) != want {
			t.Errorf("%s finds a file: want %t", pattern, want)
		}
	}
}

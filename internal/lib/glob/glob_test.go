package glob_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/harness/harness/internal/lib/glob"
	"github.com/harness/harness/internal/scratch"
)

func TestMain(m *testing.M) { os.Exit(scratch.Main(m)) }

func TestMatchAgreesWithGit(t *testing.T) {
	files := strings.Fields(".env .env.example a/.env.local key.pem a/b/key.pem src/x.py src/a/y.py lib/src/z.py docs a/docs/readme build/a/b/c a/build")
	p := scratch.New(t)
	p.Sh("git init -q")
	for _, file := range files {
		p.Write(file, "")
	}
	for _, list := range []string{
		".env*", "*.pem", "/*.pem", "src/**/*.py", "src/*.py", "**/src/*.py", "docs", "docs/", "/docs", "build/", "build/**", "a/**/key.pem",
		".env* !.env.example", "!.env.example .env*", "build !build/a", "src/* !src/a", "?ey.[a-p]em", "a/*", "*", "**", "src/**/",
	} {
		patterns := strings.Fields(list)
		p.Write(".git/info/exclude", strings.Join(patterns, "\n"))
		ignored := strings.Fields(p.Sh("git ls-files --others --ignored --exclude-standard"))
		for _, file := range files {
			if got := glob.Match(patterns, file, false); got != slices.Contains(ignored, file) {
				t.Errorf("%s on %s: got %t, unlike git", list, file, got)
			}
		}
	}
}

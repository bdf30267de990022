package generated

import (
	"testing"

	"github.com/harness/harness/internal/lib/fspath"
	"github.com/harness/harness/internal/scratch"
)

func treeWith(t *testing.T, names ...string) *Tree {
	t.Helper()
	p := scratch.In(t, t.TempDir())
	for _, name := range names {
		p.Write(name, "")
	}
	return &Tree{Top: fspath.Of(p.Root)}
}

func TestAFolderThatGitDoesNotIgnoreNeedsMoreThanAName(t *testing.T) {
	tree := treeWith(t, "apps/web/package.json", "tools/env/pyvenv.cfg", "scratch/CACHEDIR.TAG")
	for folder, want := range map[string]string{
		"node_modules/a/lib":   "node_modules",
		"src/a/__pycache__":    "src/a/__pycache__",
		"dist":                 "dist",
		"apps/web/dist/assets": "apps/web/dist",
		"tools/env/lib":        "tools/env",
		"scratch/a":            "scratch",
		"tmp/cache/assets":     "tmp/cache",
		"src/coverage":         "",
		"src/ads/target":       "",
		"build":                "",
		"bin":                  "",
		"uploads":              "",
		"tmp":                  "",
	} {
		if got := tree.FolderOf(folder); got != want {
			t.Errorf("%s is in the generated folder %q, want %q", folder, got, want)
		}
	}
}

func TestBeingIgnoredIsNotEnough(t *testing.T) {
	tree := treeWith(t, "app.ts", "paper.tex")
	for name, want := range map[string]struct{ untracked, ignored bool }{
		"a.pyc":            {true, true},
		".DS_Store":        {true, true},
		"~$budget.xlsx":    {true, true},
		"server.log.2":     {false, true},
		"test-results.xml": {false, true},
		"app.js":           {false, true},
		"app-3f2a9c1b.js":  {false, true},
		"paper.pdf":        {false, true},
		"coverage.csv":     {},
		"latest.db":        {},
		"app_test.db":      {false, true},
		"deed.pdf":         {},
		"my-settings.js":   {},
		"shop.db":          {},
		".env":             {},
		"catalog":          {},
	} {
		file := tree.Top.Join(name)
		if untracked, ignored := File(file, false), File(file, true); untracked != want.untracked || ignored != want.ignored {
			t.Errorf("%s: generated is %t if untracked and %t if ignored, want %v", name, untracked, ignored, want)
		}
	}
}

func TestAnIgnoredFolderWithACommonNameNeedsASignOfItsTool(t *testing.T) {
	tree := treeWith(t, "go.mod", "web/tsconfig.json", "App/obj/project.assets.json", "docs/conf.py")
	for folder, want := range map[string]bool{
		"build": true, "bin": true, "vendor": true, "web/lib": true, "web/out": true, "App/bin": true, "docs/build": true,
		"src/__generated__": true, "public/assets": true,
		"lib": false, "deps": false, "data/target": false, "data/out": false, "uploads/vendor": false, "public/uploads": false,
	} {
		if got := tree.IsIgnoredFolder(folder); got != want {
			t.Errorf("%s is generated: %t, want %t", folder, got, want)
		}
	}

	for name, want := range map[string]bool{"lib/a/index.js": true, "lib/a.csv": false, "scratch/try.js": false} {
		if got := tree.IsIgnoredFile(name); got != want {
			t.Errorf("%s is generated: %t, want %t", name, got, want)
		}
	}
}

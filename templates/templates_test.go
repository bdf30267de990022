package templates_test

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/harness/harness/internal/project"
	"github.com/harness/harness/internal/scratch"
	"github.com/harness/harness/manifest"
	"github.com/harness/harness/templates"
)

func TestMain(m *testing.M) { os.Exit(scratch.Main(m)) }

// files maps each name to its content.
type files = map[string]string

func siteWith(t *testing.T, contents files) project.Site {
	t.Helper()
	p := scratch.New(t)
	for name, content := range contents {
		p.Write(name, content)
	}
	p.Sh("git init -q --template=")
	return project.Shared.At(p.Root)
}

// starter returns a template's manifest, which must parse.
func starter(t *testing.T, name string, contents files) string {
	t.Helper()
	filled, err := templates.StarterNamed(name, siteWith(t, contents))
	if err != nil {
		t.Fatal(err)
	}
	if _, err := manifest.Parse(manifest.FileName, filled.Manifest); err != nil {
		t.Fatalf("%v in:\n%s", err, filled.Manifest)
	}
	return string(filled.Manifest)
}

func TestShipFindsTheTestCommand(t *testing.T) {
	const withScript = `{"scripts": {"test": "vitest"}}`
	for _, c := range []struct {
		contents files
		want     string
	}{
		{nil, "make test"},
		{files{"go.mod": ""}, "go test ./..."},
		{files{"go.mod": "", "Makefile": "lint test: build\n"}, "make test"},
		{files{"go.mod": "", "Makefile": "test:=1\ntest-all:\n"}, "go test ./..."},
		{files{"justfile": "test:\n"}, "just test"},
		{files{"package.json": withScript}, "[npm test, npm run test]"},
		{files{"package.json": withScript, "yarn.lock": ""}, "[yarn test, yarn run test]"},
		{files{"package.json": `{"scripts": {"test": "echo no test specified"}}`, "Cargo.toml": ""}, "cargo test"},
		{files{"pyproject.toml": "", "uv.lock": ""}, "uv run pytest"},
	} {
		if got := starter(t, "ship", c.contents); !strings.Contains(got, "run: "+c.want+"\n") {
			t.Errorf("%v: want %s in:\n%s", c.contents, c.want, got)
		}
	}
}

func TestTheStarterOffersAMonoreposPackages(t *testing.T) {
	offer := regexp.MustCompile(`# start_dirs: .*`)
	for _, c := range []struct{ file, content, want string }{
		{"package.json", `{"workspaces": ["apps/*", "absent/*", "../outside", "!apps/old"]}`, `["apps/*"]`},
		{"package.json", `{"workspaces": {"packages": ["apps/**"]}}`, `["apps/*"]`},
		{"pnpm-workspace.yaml", "packages: [apps/web]", `["apps/web"]`},
		{"go.work", "use (\n\t./apps/web // the site\n)\n", `["apps/web"]`},
		{"Cargo.toml", "[workspace]\nmembers = [\n  \"apps/*\",\n]\n", `["apps/*"]`},
		{"package.json", "{}", ""},
	} {
		text := starter(t, "starter", files{c.file: c.content, "apps/web/main": ""})
		if got := strings.TrimPrefix(offer.FindString(text), "# start_dirs: "); got != c.want {
			t.Errorf("%s: got %q, want %q", c.content, got, c.want)
		}
	}
}

func TestWhichRecipesFit(t *testing.T) {
	for _, c := range []struct {
		contents files
		want     string
	}{
		{files{"README.md": ""}, ""},
		{files{".env": "", ".gitignore": ".env"}, "secrets"},
		{files{".env/bin/python": ""}, ""},
		{files{"deploy/main.tf": "", "api/a.pb.go": ""}, "infra generated-files"},
		{files{"testdata/main.tf": "", "docs/manage.py": ""}, ""},
		{files{"yarn.lock": ""}, "package-manager"},
		{files{"yarn.lock": "", "package-lock.json": ""}, ""},
		{files{"yarn.lock": "", "bun.lock": "", "package.json": `{"packageManager": "yarn@4"}`}, "package-manager"},
	} {
		var fitting []string
		for _, recipe := range templates.Recipes(siteWith(t, c.contents)) {
			if recipe.Sign != "" {
				fitting = append(fitting, recipe.Name)
			}
		}

		if got := strings.Join(fitting, " "); got != c.want {
			t.Errorf("%v: got %q, want %q", c.contents, got, c.want)
		}
	}
}

//go:build compat

package compat

import (
	"strings"
	"testing"

	"github.com/harness/harness/internal/scratch"
)

func TestThePublicPackagesKeepTheirNames(t *testing.T) {
	for _, name := range []string{"manifest", "install", "verify", "migrate", "templates"} {
		broken, err := withToolchain(scratch.Module(), `(cd "$2" && "$1" -w "$3.api" "./$3")
			"$1" -incompatible "$2/$3.api" "./$3"`, *apidiff, releaseDir, name)
		if err != nil || broken != "" {
			t.Errorf("%s: %v\n%s", name, err, broken)
		}
	}
}

// TestAProgramForTheReleaseStillRuns covers what apidiff passes over: the fields and methods of types that the public
// packages hand out, and that are declared under internal/.
func TestAProgramForTheReleaseStillRuns(t *testing.T) {
	var outputs []string
	for _, module := range []string{releaseDir, scratch.Module()} {
		outside := scratch.New(t)
		outside.Write("main.go", scratch.In(t, "testdata/program").Read("main.go"))
		_, err := withToolchain(outside.Root, `cp "$1/go.mod" "$1/go.sum" .; name=$(go list -m)
			go mod edit -module example.invalid/program -require "$name@v0.0.0" -replace "$name=$1"
			go build -buildvcs=false -o program .`, module)
		if err != nil {
			t.Fatalf("the program doesn't build against %s: %v", module, err)
		}
		p := current(t, scratch.New(t))
		p.Write(".claude/settings.json", `{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "date"}]}]}}`)
		outputs = append(outputs, p.Sh("git init -q; '"+outside.Path("program")+"'"))
	}
	if outputs[0] != outputs[1] || !strings.HasSuffix(outputs[0], "done\n") {
		t.Errorf("with the release it prints\n%s\nand today\n%s", outputs[0], outputs[1])
	}
}

package verify_test

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/harness/harness/install"
	"github.com/harness/harness/manifest"
	"github.com/harness/harness/verify"
)

func ExampleValidate() {
	dir, err := os.MkdirTemp("", "project")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(dir)
	text := "version: 1\ngates:\n  - {name: keep-work, kind: git, denny: writes}\n"
	if err := os.WriteFile(filepath.Join(dir, manifest.FileName), []byte(text), 0o644); err != nil {
		panic(err)
	}

	describe := func(f verify.Finding) string {
		return fmt.Sprintf("line %d: %s (%s): %s", f.Line, f.Message, f.ID, f.Fix)
	}
	_, findings := verify.Validate(install.Site{Root: dir})
	for _, f := range findings.Only(verify.Error) {
		fmt.Println(describe(f))
	}
	// Output: line 3: unknown key "denny" (unknown-key): did you mean "deny"?
}

func ExampleFindingsOf() {
	_, err := manifest.Parse(manifest.FileName, []byte("version: 1\nhosts: [cluade]\n"))
	for _, f := range verify.FindingsOf(err) {
		fmt.Println(f.Place, f.ID, f.Fix)
	}
	// Output: harness.yaml:2:9 invalid-value did you mean "claude"?
}

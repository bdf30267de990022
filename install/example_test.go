package install_test

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/harness/harness/install"
	"github.com/harness/harness/manifest"
)

// Apply needs harness on PATH, unless this machine has the gate binary already.
func ExampleApply() {
	dir, err := os.MkdirTemp("", "project")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(dir)
	text := "version: 1\ngates: [{name: keep-work, kind: git}]\n"
	if err := os.WriteFile(filepath.Join(dir, manifest.FileName), []byte(text), 0o644); err != nil {
		panic(err)
	}

	applied, err := install.Apply(install.Site{Root: dir}, install.ApplyOptions{})
	if err != nil {
		panic(err)
	}
	for _, file := range applied.Files {
		fmt.Println(file.Action, file.Name)
	}

	// An edit of the manifest is written together with what follows from it.
	applied, err = install.Apply(install.Site{Root: dir}, install.ApplyOptions{
		Edit: func(m *manifest.Manifest) ([]byte, error) { return m.Set("gates.keep-work.mode", "warn") },
	})
	if err != nil {
		panic(err)
	}
	fmt.Println(applied.Policy[0], applied.Policy[0].Effect)
	// Output:
	// add .harness/.gitattributes
	// add .harness/gate
	// add .claude/settings.json
	// add .harness/last-apply.json
	// ~ gates.keep-work.mode: block -> warn loosens
}

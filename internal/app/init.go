package app

import (
	"path/filepath"

	"github.com/harness/harness/install"
	"github.com/harness/harness/internal/disk"
	"github.com/harness/harness/internal/finding"
	"github.com/harness/harness/manifest"
	"github.com/harness/harness/templates"
)

// Started is the result of init.
type Started struct {
	// File is the new manifest, from the directory in which the person stands.
	File string `json:"file"`
}

// Init writes a starter manifest.
func (a App) Init() (Started, error) {
	root := a.likelyRoot()
	if err := install.CheckRoot(root); err != nil {
		return Started{}, err
	}
	path := filepath.Join(root, manifest.FileName)
	name, err := filepath.Rel(a.dir, path)
	if err != nil {
		return Started{}, err
	}
	if disk.Exists(path) {
		return Started{}, finding.Refusal{finding.ManifestExists.In(name, "the project has a manifest already", "edit it, and run `harness apply`")}
	}
	return Started{name}, disk.Write(path, templates.Starter(), 0o644)
}

package app

import (
	"encoding/json"

	"github.com/harness/harness/install"
	"github.com/harness/harness/internal/finding"
	"github.com/harness/harness/internal/project"
	"github.com/harness/harness/verify"
)

// Setting is one key of the manifest.
type Setting struct {
	Key   string          `json:"key"`
	Value json.RawMessage `json:"value"`
}

// Get returns a key's value, or its default.
func (a App) Get(key string) (Setting, error) {
	m, err := project.Manifest(a.root)
	if err != nil {
		return Setting{}, err
	}
	value, err := m.Get(key)
	return Setting{key, value}, err
}

// Set edits the manifest and applies it, in one transaction.
func (a App) Set(key, value string) (Outcome, error) {
	edit, err := project.Set(a.root, key, value)
	if err != nil {
		return Outcome{}, err
	}
	findings := verify.Check(a.root, edit.Manifest)
	if findings.Has(finding.Error) {
		return Outcome{}, findings
	}
	return a.apply(edit.Manifest, findings, install.Options{}, func(plan *install.Plan) error { return plan.EditManifest(edit.Before, edit.After) })
}

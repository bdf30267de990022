package app

import (
	"encoding/json"

	"github.com/harness/harness/install"
	"github.com/harness/harness/internal/project"
	"github.com/harness/harness/manifest"
	"github.com/harness/harness/verify"
)

// Setting is one key of the manifest.
type Setting struct {
	Key   string          `json:"key"`
	Value json.RawMessage `json:"value"`
}

// Get returns a key's value, or its default.
func (a App) Get(key string) (Setting, error) {
	m, err := a.site.Load(project.Pinned)
	if err != nil {
		return Setting{}, err
	}
	value, err := m.Get(key)
	return Setting{key, value}, err
}

// Set edits the manifest and applies it, in one transaction.
func (a App) Set(key, value string) (Outcome, error) {
	edit, err := a.site.Edit(nil, project.Pinned, func(m *manifest.Manifest) ([]byte, error) { return m.Set(key, value) })
	if err != nil {
		return Outcome{}, err
	}
	_, findings, err := a.applicable(edit.Manifest, verify.Check(a.site, edit.Manifest))
	if err != nil {
		return Outcome{}, err
	}
	return a.apply(edit.Manifest, findings, install.Options{}, func(plan *install.Plan) error { return plan.EditManifest(edit.Before, edit.After) })
}

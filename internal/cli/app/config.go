package app

import (
	"encoding/json"

	"github.com/harness/harness/install"
	"github.com/harness/harness/internal/project"
	"github.com/harness/harness/manifest"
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
	return a.Apply(install.ApplyOptions{Edit: setting(key, value)})
}

// PreviewSet returns what Set would do. It writes nothing and runs nothing.
func (a App) PreviewSet(key, value string) (Outcome, error) {
	return a.Preview(install.ApplyOptions{Edit: setting(key, value)})
}

func setting(key, value string) func(*manifest.Manifest) ([]byte, error) {
	return func(m *manifest.Manifest) ([]byte, error) { return m.Set(key, value) }
}

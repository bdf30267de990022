package app

import (
	"encoding/json"

	"github.com/harness/harness/internal/project"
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

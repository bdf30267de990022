package git

import (
	"errors"
	"slices"
	"strings"
)

var listConfig = []string{"config", "--list", "-z"}

// Config is a repository's settings, in the order in which git reads them.
type Config []Setting

// Setting is one value of a key. The key is as [NormalKey] spells it.
type Setting struct{ Key, Value string }

// Config asks git. Outside a repository there are no settings.
func (Real) Config(r Repo) (Config, error) {
	out, err := r.Text(listConfig...)
	if errors.Is(err, ErrNoRepository) {
		return nil, nil
	}
	return parseConfig(out), err
}

func parseConfig(listing string) Config {
	var config Config
	for _, entry := range Names(listing) {
		key, value, hasValue := strings.Cut(entry, "\n")
		if !hasValue {
			value = "true"
		}
		config = append(config, Setting{key, value})
	}
	return config
}

// NormalKey returns a key as git lists it: in lower case, but for the part between its first dot and its last.
func NormalKey(key string) string {
	first, last := strings.IndexByte(key, '.')+1, strings.LastIndexByte(key, '.')+1
	return strings.ToLower(key[:first]) + key[first:last] + strings.ToLower(key[last:])
}

// Values returns all values of a key.
func (c Config) Values(key string) []string {
	key = NormalKey(key)
	var values []string
	for _, setting := range c {
		if setting.Key == key {
			values = append(values, setting.Value)
		}
	}
	return values
}

// Value returns the value of a key that counts, or "".
func (c Config) Value(key string) string {
	values := c.Values(key)
	if len(values) == 0 {
		return ""
	}
	return values[len(values)-1]
}

// IsOn reports whether git reads a value as true.
func IsOn(value string) bool {
	return !slices.Contains([]string{"", "0", "false", "no", "off"}, strings.ToLower(value))
}

// Package options reads a person's preferences: from a flag, else from a
// HARNESS_ variable, else from options.yaml in their configuration folder.
package options

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/goccy/go-yaml"

	"github.com/harness/harness/internal/finding"
	"github.com/harness/harness/internal/lib/disk"
	"github.com/harness/harness/internal/lib/suggest"
	"github.com/harness/harness/internal/store/state"
)

// Color says when output is coloured.
type Color string

// The choices of colour. Auto means on a terminal, unless NO_COLOR is set.
const (
	Auto   Color = "auto"
	Always Color = "always"
	Never  Color = "never"
)

// Format is the form of a verb's output.
type Format string

// The formats. Every verb has the first two.
const (
	Text     Format = "text"
	JSON     Format = "json"
	GitHub   Format = "github"
	SARIF    Format = "sarif"
	Markdown Format = "markdown"
)

// Options are the preferences.
type Options struct {
	Color  Color
	Format Format
}

// Load fills in what the flags leave empty. With an error, the options that
// could be read are still good for printing it.
func Load(flags Options) (Options, error) {
	file, fileErr := readFile()
	color, colorErr := choose("color", flags.Color, file, Auto, Always, Never)
	format, formatErr := choose("format", flags.Format, file, Text, JSON, GitHub, SARIF, Markdown)
	_, limitErr := journalLimit(file)
	return Options{color, format}, cmp.Or(fileErr, colorErr, formatErr, limitErr)
}

// JournalLimit returns the most bytes that a project's journal may take. The gate
// has nobody to tell of a faulty value, so that gives the default.
func JournalLimit() int64 {
	file, _ := readFile()
	limit, _ := journalLimit(file)
	return limit
}

func journalLimit(file map[string]string) (int64, error) {
	const fallback, least = 24 << 20, 16 << 10
	value, source := lookUp("journal_limit", "", file)
	if value == "" {
		return fallback, nil
	}
	unit := strings.TrimLeft(value, "0123456789")
	number, err := strconv.ParseInt(strings.TrimSuffix(value, unit), 10, 32)
	scale := map[string]int64{"": 1, "k": 1 << 10, "m": 1 << 20, "g": 1 << 30}[strings.TrimRight(strings.ToLower(strings.TrimSpace(unit)), "ib")]
	if err != nil || number*scale < least {
		return fallback, finding.Usage.In("", fmt.Sprintf("%s can't be %q", source, value), "give a size of at least 16KiB, such as 24MiB")
	}
	return number * scale, nil
}

func path() string { return filepath.Join(state.ConfigDir(), "options.yaml") }

func readFile() (map[string]string, error) {
	var file map[string]string
	content, err := disk.Read(path(), 1<<20)
	if state.ConfigDir() == "" || errors.Is(err, fs.ErrNotExist) {
		return file, nil
	}
	if err == nil {
		err = yaml.Unmarshal([]byte(strings.TrimPrefix(string(content), "\uFEFF")), &file)
	}
	if err != nil {
		return nil, finding.Unreadable.In(path(), yaml.FormatError(err, false, false), "write one key: value on each line")
	}
	keys := []string{"color", "format", "journal_limit"}
	for _, key := range slices.Sorted(maps.Keys(file)) {
		if !slices.Contains(keys, key) {
			return file, finding.UnknownKey.In(path(), fmt.Sprintf("unknown key %q", key), suggest.Fix(key, keys))
		}
	}
	return file, nil
}

// lookUp returns an option's value, and where it was set.
func lookUp(key, flag string, file map[string]string) (value, source string) {
	variable := "HARNESS_" + strings.ToUpper(key)
	switch {
	case flag != "":
		return flag, "--" + key
	case os.Getenv(variable) != "":
		return os.Getenv(variable), variable
	}
	return file[key], key + " in " + path()
}

// choose returns an option that is one of choices, of which the first is the default.
func choose[T ~string](key string, flag T, file map[string]string, choices ...T) (T, error) {
	value, source := lookUp(key, string(flag), file)
	if value == "" || slices.Contains(choices, T(value)) {
		return cmp.Or(T(value), choices[0]), nil
	}
	names := make([]string, len(choices))
	for i, choice := range choices {
		names[i] = string(choice)
	}
	return choices[0], finding.Usage.In("", fmt.Sprintf("%s can't be %q", source, value), suggest.Fix(value, names))
}

// Package options is the one reader of a person's preferences: from a flag,
// else from a HARNESS_ variable, else from options.yaml in their configuration folder.
package options

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/viper"

	"github.com/harness/harness/internal/finding"
	"github.com/harness/harness/internal/lib/disk"
	"github.com/harness/harness/internal/lib/suggest"
	"github.com/harness/harness/internal/store/limits"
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
	HTML     Format = "html"
)

// Options are the preferences.
type Options struct {
	Color  Color
	Format Format
}

// keys are the options' names in the file. A flag has the same name, and a variable has it in capitals.
var keys = []string{"color", "format", "journal_limit", "recovery_limit"}

const variablePrefix = "HARNESS"

// Load fills in what the flags leave empty. With an error, the options that could be read are still good for printing
// it.
func Load(flags Options) (Options, error) {
	r, fileErr := newReader(flags)
	color, colorErr := choose(r, "color", Auto, Always, Never)
	format, formatErr := choose(r, "format", Text, JSON, GitHub, SARIF, Markdown, HTML)
	_, limitErr := r.limits()
	return Options{color, format}, cmp.Or(fileErr, colorErr, formatErr, limitErr)
}

// StoreLimits stores the limits for the gate. A faulty option gives its default: every other verb reports the fault.
func StoreLimits() error {
	return limits.Store(func() limits.Limits {
		r, _ := newReader(Options{})
		resolved, _ := r.limits()
		return resolved
	})
}

// reader has the options from all three places.
type reader struct {
	values *viper.Viper
	flags  map[string]string
}

// newReader returns a reader also with an error, which is about the file.
func newReader(flags Options) (reader, error) {
	r := reader{viper.New(), map[string]string{"color": string(flags.Color), "format": string(flags.Format)}}
	fileErr := r.readFile()
	r.values.SetEnvPrefix(variablePrefix)
	r.values.AutomaticEnv()
	for key, value := range r.flags {
		if value != "" {
			r.values.Set(key, value)
		}
	}
	return r, fileErr
}

func (r reader) readFile() error {
	path := limits.OptionsFile()
	content, err := disk.Read(path, limits.MaxOptionsFile)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}

	if err == nil {
		r.values.SetConfigType("yaml")
		err = r.values.ReadConfig(bytes.NewReader(content))
	}
	if err != nil {
		message := strings.Join(strings.Fields(strings.TrimPrefix(err.Error(), "While parsing config: yaml: ")), " ")
		return finding.Unreadable.In(path, message, "write one key: value on each line")
	}

	for _, key := range slices.Sorted(slices.Values(r.values.AllKeys())) {
		if !slices.Contains(keys, key) {
			return finding.UnknownKey.In(path, fmt.Sprintf("unknown key %q", key), suggest.Fix(key, keys))
		}
	}
	return nil
}

// text returns an option's value, or "" if it isn't set. A list keeps its brackets, so that no option takes it.
func (r reader) text(key string) string {
	if !r.values.IsSet(key) {
		return ""
	}
	return fmt.Sprint(r.values.Get(key))
}

// invalid returns the error for an option's value, which says where that was set.
func (r reader) invalid(key, fix string) error {
	source := key + " in " + limits.OptionsFile()
	if variable := variablePrefix + "_" + strings.ToUpper(key); os.Getenv(variable) != "" {
		source = variable
	}
	if r.flags[key] != "" {
		source = "--" + key
	}
	return finding.Usage.In("", fmt.Sprintf("%s can't be %q", source, r.text(key)), fix)
}

// choose returns an option that is one of choices, of which the first is the default.
func choose[T ~string](r reader, key string, choices ...T) (T, error) {
	value := T(r.text(key))
	if value == "" || slices.Contains(choices, value) {
		return cmp.Or(value, choices[0]), nil
	}
	return choices[0], r.invalid(key, suggest.Fix(value, choices))
}

// limits returns the default for a limit that is faulty, and the first fault.
func (r reader) limits() (limits.Limits, error) {
	journal, journalErr := r.size("journal_limit", limits.Default.Journal)
	recovery, recoveryErr := r.size("recovery_limit", limits.Default.Recovery)
	return limits.Limits{Journal: journal, Recovery: recovery}, cmp.Or(journalErr, recoveryErr)
}

// size reads a size such as 24MiB, which viper's own sizes don't take.
func (r reader) size(key string, fallback int64) (int64, error) {
	const least = 16 << 10
	value := r.text(key)
	if value == "" {
		return fallback, nil
	}

	unit := strings.TrimLeft(value, "0123456789")
	number, err := strconv.ParseInt(strings.TrimSuffix(value, unit), 10, 32)
	prefix := strings.TrimRight(strings.ToLower(strings.TrimSpace(unit)), "ib")
	size := number * map[string]int64{"": 1, "k": 1 << 10, "m": 1 << 20, "g": 1 << 30}[prefix]
	if err != nil || size < least {
		return fallback, r.invalid(key, "give a size of at least 16KiB, such as 24MiB")
	}
	return size, nil
}

package manifest

import (
	"encoding/json"
	"fmt"
	"math"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/hashicorp/go-version"

	"github.com/harness/harness/internal/cmdline/shell"
	"github.com/harness/harness/internal/lib/fspath"
	"github.com/harness/harness/internal/lib/glob"
	"github.com/harness/harness/internal/lib/period"
	"github.com/harness/harness/manifest/internal/yamltree"
)

// An enum is a string type with a closed set of values.
type enum interface{ values() []string }

// A scalar is a type that reads and checks its own text.
type scalar interface{ parse(text string) *fault }

// fault is what is wrong with a value, and how to mend it.
type fault struct{ message, fix string }

// refuse returns the fault of a text. The complaint completes a sentence about the text.
func refuse(text, complaint, fix string) *fault {
	return &fault{fmt.Sprintf("%q %s", text, complaint), fix}
}

// accept stores a valid text as it is written, and refuses any other.
func accept[T ~string](target *T, text string, isValid bool, complaint, fix string) *fault {
	if !isValid {
		return refuse(text, complaint, fix)
	}
	*target = T(text)
	return nil
}

// Host names a coding agent.
type Host string

// The hosts: Claude Code, Codex CLI, Gemini CLI, Copilot CLI, Cursor and OpenCode.
const (
	Claude   Host = "claude"
	Codex    Host = "codex"
	Gemini   Host = "gemini"
	Copilot  Host = "copilot"
	Cursor   Host = "cursor"
	OpenCode Host = "opencode"
)

func (Host) values() []string { return texts([]Host{Claude, Codex, Gemini, Copilot, Cursor, OpenCode}) }

// Mode is what a gate's objection does.
type Mode string

// The modes, from the mildest to the strictest.
const (
	Off    Mode = "off"
	Audit  Mode = "audit"
	Advise Mode = "advise"
	Warn   Mode = "warn"
	Ask    Mode = "ask"
	Block  Mode = "block"
)

func (Mode) values() []string { return texts([]Mode{Off, Audit, Advise, Warn, Ask, Block}) }

// OnError is what happens to a call when its gate fails.
type OnError string

// The choices for a failing gate.
const (
	FailOpen   OnError = "allow"
	FailClosed OnError = "block"
)

func (OnError) values() []string { return texts([]OnError{FailOpen, FailClosed}) }

// WhenMissing is what the launcher does without the gate binary.
type WhenMissing string

// The choices for a missing gate binary.
const (
	MissingWarn   WhenMissing = "warn"
	MissingIgnore WhenMissing = "ignore"
	MissingBlock  WhenMissing = "block"
)

func (WhenMissing) values() []string {
	return texts([]WhenMissing{MissingWarn, MissingIgnore, MissingBlock})
}

// EventName is a host event in Claude Code's spelling or, where that has none, the host's own.
type EventName string

// Agent is a subagent's type, or one of the two groups below.
type Agent string

// The groups that an agents list can name.
const (
	MainAgent    Agent = "main-agent"
	AnySubagents Agent = "subagents"
)

// Name identifies a hook or a gate.
type Name string

func (n *Name) parse(text string) *fault {
	const longest = 64
	isValid := len(text) <= longest && yamltree.IsWord(text, "._-")
	return accept(n, fmt.Sprintf("%.80s", text), isValid, "can't be a name",
		"use up to 64 letters, digits, dots, dashes and underscores, as in keep-work")
}

// Program is the bare name of an executable.
type Program string

func (p *Program) parse(text string) *fault {
	return accept(p, text, yamltree.IsWord(text, "._+-"), "is not a bare program name",
		"name the program alone, without a path or arguments; it is looked up on PATH")
}

// Constraint is a range of versions, such as ">= 1.6, < 2".
type Constraint string

func (c *Constraint) parse(text string) *fault {
	_, err := version.NewConstraint(text)
	return accept(c, text, err == nil, "is not a version constraint",
		`write it in quotes, as in ">= 1.6", ">= 1.6, < 2" or "~> 1.6"`)
}

// Path is a clean path from the project's root that stays inside it.
type Path string

func (p *Path) parse(text string) *fault {
	if !fspath.IsLocal(text) || strings.ContainsAny(text[:1], "~$") || strings.ContainsFunc(text, unicode.IsControl) {
		return refuse(text, "is not a path inside the project", "write it from the project's root, as in scripts/format.sh")
	}
	*p = Path(path.Clean(text))
	return nil
}

// PathPattern is a [Path] in which *, ** and {a,b} stand for any that is there.
type PathPattern string

func (p *PathPattern) parse(text string) *fault {
	var clean Path
	if fault := clean.parse(text); fault != nil {
		return fault
	}

	err := glob.Check(string(clean))
	if err != nil || clean[0] == '!' || slices.Contains(strings.Split(strings.ToLower(text), "/"), ".git") {
		return refuse(text, "can't name files of the project",
			`write a path from the project's root, as in "docs/*.md", with no ! and outside .git`)
	}
	*p = PathPattern(clean)
	return nil
}

// Glob matches files as a line of .gitignore does, from the project's root. One that starts with ~/ is in the home, and
// one that starts with // is absolute.
type Glob string

func (g *Glob) parse(text string) *fault {
	if strings.Contains(strings.ReplaceAll(text, `\,`, ""), ", ") {
		return refuse(text, "is one glob, and looks like several",
			`make each an item of the list; a comma in a file's name is written \,`)
	}

	err := glob.Check(text)
	return accept(g, text, err == nil, fmt.Sprint("can't match a file: ", err),
		`write it as in .gitignore, as in "src/**/*.py"; start with ~/ for the home, or // for an absolute path`)
}

// CommandPattern is a program's name, and then words that occur in its arguments.
type CommandPattern string

func (p *CommandPattern) parse(text string) *fault {
	if _, err := shell.ParsePattern(text); err != nil {
		return refuse(text, "is not a command pattern: "+err.Error(),
			`write a program and its words, as in "terraform destroy"; * is a wildcard`)
	}
	*p = CommandPattern(strings.TrimSpace(text))
	return nil
}

// Duration is a positive length of time.
type Duration time.Duration

func (d *Duration) parse(text string) *fault {
	value, ok := period.Parse(text)
	if seconds, notNumber := strconv.ParseFloat(text, 64); notNumber == nil && math.Abs(seconds) < 1e9 {
		value = time.Duration(seconds * float64(time.Second))
		ok = value > 0
	}

	if !ok {
		return refuse(text, "is not a length of time",
			"write 30s, 2m, 1h or 7d; a bare number is seconds, and must be above 0")
	}
	*d = Duration(value)
	return nil
}

// String returns the duration as a person writes it in a manifest, such as 14d, 2h or 1m30s.
func (d Duration) String() string {
	const day = 24 * time.Hour
	length := time.Duration(d)
	if length > 0 && length%day == 0 {
		return fmt.Sprintf("%dd", length/day)
	}
	text := strings.Replace(length.String(), "m0s", "m", 1)
	return strings.Replace(text, "h0m", "h", 1)
}

// MarshalJSON writes the duration as [time.Duration] spells it, such as "2m0s". Snapshots hold that form.
func (d Duration) MarshalJSON() ([]byte, error) { return json.Marshal(time.Duration(d).String()) }

// UnmarshalJSON reads what MarshalJSON writes.
func (d *Duration) UnmarshalJSON(data []byte) error {
	value, err := time.ParseDuration(strings.Trim(string(data), `"`))
	*d = Duration(value)
	return err
}

// Branch is a branch's short name, in which * stands for any text.
type Branch string

// Model is a model's name, or a family such as sonnet.
type Model string

// Regexp is a regular expression in Go's syntax.
type Regexp string

func (r *Regexp) parse(text string) *fault {
	_, err := regexp.Compile(text)
	return accept(r, text, err == nil, fmt.Sprint("is not a regular expression: ", err),
		`write it in Go's syntax, as in "(?i)todo|fixme"`)
}

// LineRegexp is a [Regexp] that is tried on one line at a time.
type LineRegexp string

func (r *LineRegexp) parse(text string) *fault { return (*Regexp)(r).parse(text) }

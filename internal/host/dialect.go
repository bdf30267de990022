package host

import (
	"cmp"
	"encoding/json"
	"errors"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/harness/harness/internal/host/event"
	"github.com/harness/harness/internal/lib/jsonedit"
	"github.com/harness/harness/manifest"
)

// dialect is how a host's settings spell hooks. An adapter embeds one, and adds
// what the host does with a file and with a call.
type dialect struct {
	name  manifest.Host
	title string
	// events pairs Claude Code's names with the host's, and native lists those that only it has.
	events []alias
	native []string
	// tools pairs Claude Code's names with those that a matcher needs on the host.
	tools []alias
	// mcp joins the parts of an MCP tool's name, where Claude Code has two underscores. It is empty if they differ more.
	mcp string
	// flat is [Layout.Flat], and untyped says that a handler needs no type.
	flat, untyped bool
	// command and timeout are the keys of a handler, whose timeout counts unit.
	command, timeout string
	unit             time.Duration
	// handlers returns the fields of each type of handler.
	handlers func() map[string]fields
}

var dialects = []*dialect{&claudeDialect, &codexDialect, &geminiDialect, &copilotDialect, &cursorDialect}

// alias is one thing under Claude Code's name and under a host's.
type alias struct{ claude, own string }

func (d *dialect) Name() manifest.Host { return d.name }
func (d *dialect) Title() string       { return d.title }

func (d *dialect) Agents(string) map[manifest.Agent]string { return nil }

func (d *dialect) Usage(string, time.Time, map[string]event.Tokens) error {
	return errors.ErrUnsupported
}

// eventFor returns the host's name for a manifest's event, or "".
func (d *dialect) eventFor(name string) string {
	for _, a := range d.events {
		if a.claude == name || a.own == name {
			return a.own
		}
	}
	if slices.Contains(d.native, name) {
		return name
	}
	return ""
}

// claudeName returns the manifest's name for one of the host's events.
func (d *dialect) claudeName(own string) string {
	if at := slices.IndexFunc(d.events, func(a alias) bool { return a.own == own }); at >= 0 {
		return d.events[at].claude
	}
	return own
}

func (d *dialect) knownEvents() []string {
	names := slices.Clone(d.native)
	for _, a := range d.events {
		names = append(names, a.own)
	}
	return names
}

func (d *dialect) onTools(own string) bool {
	return slices.Contains(claudeToolEvents, d.claudeName(own))
}

func (d *dialect) EventName(kind event.Kind) string {
	name := [...]string{"SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "PostToolUseFailure", "SubagentStart", "SubagentStop", "Stop"}
	if at := slices.Index(event.Kinds, kind); at >= 0 {
		return d.eventFor(name[at])
	}
	return ""
}

// matcherFor puts the host's tool names for Claude Code's. A name that is the host's own stays.
func (d *dialect) matcherFor(matcher string) string {
	if d.name != manifest.Claude && !strings.ContainsAny(matcher, patternMarks) {
		matcher = strings.Join(namesIn(matcher), "|")
	}
	written := namesIn(matcher)
	return regexp.MustCompile(`\w+`).ReplaceAllStringFunc(matcher, func(name string) string {
		if at := slices.IndexFunc(d.tools, func(a alias) bool { return a.claude == name }); at >= 0 && !slices.Contains(written, d.tools[at].own) {
			return d.tools[at].own
		}
		if d.mcp != "" && strings.HasPrefix(name, "mcp__") {
			return strings.ReplaceAll(name, "__", d.mcp)
		}
		return name
	})
}

// namesIn splits a matcher that is a list of names.
func namesIn(matcher string) []string {
	names := strings.FieldsFunc(matcher, func(r rune) bool { return r == '|' || r == ',' })
	for i := range names {
		names[i] = strings.TrimSpace(names[i])
	}
	return names
}

func (d *dialect) Entry(hook manifest.Hook) Entry {
	entry := Entry{Event: cmp.Or(d.eventFor(string(hook.Event)), string(hook.Event)), Matcher: hook.Matcher}
	if entry.Matcher != "" && d.onTools(entry.Event) {
		entry.Matcher = d.matcherFor(hook.Matcher)
	}
	var members []jsonedit.Member
	if kind, ok := hook.HostOptions["type"]; ok {
		members = append(members, Member("type", kind))
	} else if !d.untyped {
		members = append(members, Member("type", "command"))
	}
	if hook.Command != "" {
		members = append(members, Member(d.command, hook.Command))
	}
	if d.flat && entry.Matcher != "" {
		members = append(members, Member("matcher", entry.Matcher))
	}
	if count := float64(hook.Timeout) / float64(d.unit); count > 0 && d.handlers()["command"][d.timeout].whole {
		members = append(members, Member(d.timeout, math.Ceil(count)))
	} else if count > 0 {
		members = append(members, Member(d.timeout, count))
	}
	for _, key := range slices.Sorted(maps.Keys(hook.HostOptions)) {
		if key != "type" {
			members = append(members, jsonedit.Member{Key: key, Value: hook.HostOptions[key]})
		}
	}
	entry.Handler = jsonedit.ObjectOf(members...)
	return entry
}

func (d *dialect) Hook(entry Entry) manifest.Hook {
	hook := manifest.Hook{Event: manifest.EventName(d.claudeName(entry.Event)), Matcher: entry.Matcher, HostOptions: map[string]json.RawMessage{}}
	for key, value := range gjson.ParseBytes(entry.Handler).ForEach {
		switch {
		case key.Str == d.command, key.Str == "command":
			hook.Command = value.Str
		case key.Str == d.timeout:
			hook.Timeout = manifest.Duration(math.Round(value.Num * float64(d.unit)))
		case key.Str == "matcher" && d.flat, key.Str == "type" && value.Str == "command" && !d.untyped:
		default:
			hook.HostOptions[key.Str] = json.RawMessage(value.Raw)
		}
	}
	return hook
}

package host

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"path/filepath"
	"regexp/syntax"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/harness/harness/internal/disk"
	"github.com/harness/harness/internal/finding"
	"github.com/harness/harness/internal/git"
	"github.com/harness/harness/internal/jsonedit"
	"github.com/harness/harness/internal/suggest"
	"github.com/harness/harness/manifest"
)

func (c claude) CheckHook(m *manifest.Manifest, hook *manifest.Hook) finding.List {
	var findings finding.List
	name, options := string(hook.Event), manifest.Locate(m, &hook.HostOptions)
	if name != "" && !slices.Contains(claudeEvents, name) {
		findings = append(findings, finding.UnknownEvent.At(manifest.Locate(m, &hook.Event),
			fmt.Sprintf("%s has no event %q", c.Title(), name), suggest.Fix(name, claudeEvents)))
	}
	if dead, ok := claudeMatcher(name, hook.Matcher); ok {
		dead.Place = manifest.Locate(m, &hook.Matcher)
		findings = append(findings, dead)
	}
	if looksLikeMilliseconds(time.Duration(hook.Timeout).Seconds()) {
		findings = append(findings, finding.TimeoutUnit.At(manifest.Locate(m, &hook.Timeout),
			fmt.Sprintf("the timeout is %s, since a bare number is seconds", time.Duration(hook.Timeout)),
			"write it with a unit, as in 30s").With(finding.Warning))
	}
	doc, err := jsonedit.Parse(Target{Host: c}.HookEntry(*hook).Handler)
	if err != nil || len(hook.HostOptions) == 0 {
		return findings
	}
	for _, f := range claudeHandlerFaults(doc.Root, "host_options: ") {
		findings = append(findings, finding.MalformedHook.At(options, f.message, f.fix))
	}
	known := slices.Sorted(maps.Keys(claudeHandlers()[doc.Root.Get("type").Str()]))
	for _, key := range slices.Sorted(maps.Keys(hook.HostOptions)) {
		if key != "type" && len(known) > 0 && !slices.Contains(known, key) {
			findings = append(findings, finding.UnknownKey.At(options,
				fmt.Sprintf("%s isn't known to read %q on this type of hook", c.Title(), key), suggest.Fix(key, known)).With(finding.Warning))
		}
	}
	if doc.Root.Get("if") != nil && !slices.Contains(claudeToolEvents, name) {
		findings = append(findings, finding.DeadMatcher.At(options, onlyOnTools, `remove "if"`))
	}
	return findings
}

// patternMarks make a matcher a regular expression.
const patternMarks = `\^$.*+?()[]{}`

// claudeMatcher says why a matcher, or a part of it, never matches. The host
// reads words joined by | or a comma as exact names, and anything else as a
// JavaScript regular expression.
func claudeMatcher(event, matcher string) (finding.Finding, bool) {
	dead := func(message, fix string) (finding.Finding, bool) {
		return finding.DeadMatcher.In("", message, fix), true
	}
	if matcher == "" || matcher == "*" || !slices.Contains(claudeToolEvents, event) {
		return finding.Finding{}, false
	}
	if tool, _, found := strings.Cut(matcher, "("); found && slices.Contains(claudeTools, tool) && !strings.HasPrefix(matcher, tool+"(?") && strings.ContainsAny(matcher, " :*/") {
		return dead(fmt.Sprintf("%q is a permission rule, but a matcher sees only the tool's name", matcher),
			fmt.Sprintf("write matcher: %s, and host_options: {if: %q}", tool, matcher))
	}
	if strings.ContainsAny(matcher, patternMarks) {
		_, err := syntax.Parse(matcher, syntax.Perl)
		broken, failed := errors.AsType[*syntax.Error](err)
		// Lookaround and backreferences are JavaScript that Go doesn't read.
		if failed && broken.Code != syntax.ErrInvalidPerlOp && broken.Code != syntax.ErrInvalidEscape && broken.Code != syntax.ErrInvalidNamedCapture ||
			strings.HasPrefix(matcher, "(?i)") {
			return dead(fmt.Sprintf("%q is not a regular expression that the host can read", matcher), "list the tools, as in Edit|Write")
		}
		return finding.Finding{}, false
	}
	for name := range strings.FieldsFuncSeq(matcher, func(r rune) bool { return r == '|' || r == ',' }) {
		if name = strings.TrimSpace(name); slices.Contains(claudeTools, name) || strings.HasPrefix(name, "mcp__") {
			continue
		}
		if strings.Contains(name, " ") {
			return dead(fmt.Sprintf("no tool is named %q", name), "put | between the names")
		}
		f, _ := dead(fmt.Sprintf("no built-in tool is named %q", name), suggest.Fix(name, claudeTools))
		// Hosts add tools, so only a difference of case is certainly a mistake.
		if nearest, _ := suggest.Nearest(name, claudeTools); !strings.EqualFold(nearest, name) {
			f = f.With(finding.Warning)
		}
		return f, true
	}
	return finding.Finding{}, false
}

func (c claude) Inspect(file string, doc *jsonedit.Document) finding.List {
	var findings finding.List
	add := func(f finding.Finding, node *jsonedit.Node) {
		f.Place = PlaceOf(file, node)
		findings = append(findings, f)
	}
	hooks := doc.Root.Get("hooks")
	if kind := hooks.Kind(); kind != jsonedit.Object && kind != jsonedit.Absent && kind != jsonedit.Null {
		add(finding.MalformedHook.In("", `"hooks" must be an object, but is `+string(kind), `write {"hooks": {"PreToolUse": [...]}}`), hooks)
	}
	for _, event := range effective(doc.Root) {
		if slices.Contains(claudeEvents, event.Key()) && event.Len() > 0 {
			add(finding.MalformedHook.In("", event.Key()+` stands outside "hooks", where `+c.Title()+" doesn't look", `move it into "hooks"`), event)
		}
	}
	for _, event := range append(effective(hooks), hooks) {
		if first := event.Shadowed(); first != nil {
			add(finding.MalformedHook.In("", fmt.Sprintf("%q is written twice, and %s reads only the last", event.Key(), c.Title()), "merge the two into one"), first)
		}
	}
	for _, event := range effective(hooks) {
		name := event.Key()
		if !slices.Contains(claudeEvents, name) {
			if event.Len() > 0 {
				add(finding.UnknownEvent.In("", fmt.Sprintf("%s has no event %q", c.Title(), name), suggest.Fix(name, claudeEvents)).With(finding.Warning), event)
			}
			continue
		}
		for _, f := range claudeShapeFaults(event) {
			add(finding.MalformedHook.In("", f.message+", so "+c.Title()+" skips it", f.fix), f.node)
		}
		for _, wired := range Scan(c, doc, name) {
			if dead, ok := claudeMatcher(name, wired.Group.Get("matcher").Str()); ok {
				dead.Fix = strings.Replace(dead.Fix, "host_options: {if: ", `in the hook {"if": `, 1)
				add(dead, wired.Group.Get("matcher"))
			}
			if condition := wired.Node.Get("if"); condition != nil && !slices.Contains(claudeToolEvents, name) {
				add(finding.DeadMatcher.In("", onlyOnTools, `remove "if"`), condition)
			}
			if timeout := wired.Node.Get("timeout"); looksLikeMilliseconds(timeout.Num()) {
				add(finding.TimeoutUnit.In("", fmt.Sprintf("%s counts seconds, so this timeout is %s", c.Title(), time.Duration(min(timeout.Num(), 1e9))*time.Second),
					fmt.Sprintf("write %g", timeout.Num()/1000)).With(finding.Warning), timeout)
			}
		}
	}
	return findings
}

const onlyOnTools = `a hook with "if" runs only on tool events, so this one never would`

// looksLikeMilliseconds reports whether a number of seconds is above an hour, or is round only as thousandths.
func looksLikeMilliseconds(seconds float64) bool {
	return seconds > 3600 || seconds >= 1000 && math.Mod(seconds, 500) == 0
}

func (c claude) Obstacles(root string) finding.List {
	var findings finding.List
	layout := c.Layout()
	local := filepath.Join(git.MainWorktree(root), layout.Local)
	managed := "/etc/claude-code/managed-settings.json"
	if runtime.GOOS == "darwin" {
		managed = "/Library/Application Support/ClaudeCode/managed-settings.json"
	}
	overridden := false
	for _, path := range slices.Compact([]string{filepath.Join(root, layout.Local), local, filepath.Join(root, layout.Project), layout.User, managed}) {
		content, err := disk.Read(path, MaxSettings)
		if err != nil {
			continue
		}
		name, inProject := disk.Within(root, path)
		if !inProject {
			name = path
		}
		doc, ignored := c.Load(name, content)
		if len(ignored) > 0 {
			continue
		}
		// A local false beats the project's true, and nothing beats the user's.
		disable := doc.Root.Get("disableAllHooks")
		if disable.True() && (name != layout.Project || !overridden) {
			findings = append(findings, finding.HooksDisabled.At(PlaceOf(name, disable),
				"disableAllHooks is true, so "+c.Title()+" runs no hook and no gate", "remove disableAllHooks"))
		}
		overridden = overridden || disable.Kind() == jsonedit.Bool
		if only := doc.Root.Get("allowManagedHooksOnly"); path == managed && only.True() {
			findings = append(findings, finding.HooksDisabled.At(PlaceOf(name, only),
				"allowManagedHooksOnly is true, so "+c.Title()+" runs none of the project's hooks", "ask whoever manages this machine"))
		}
	}
	return findings
}

package host

import (
	"errors"
	"fmt"
	"maps"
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
	if hook.Timeout > manifest.Duration(time.Hour) {
		findings = append(findings, finding.TimeoutUnit.At(manifest.Locate(m, &hook.Timeout),
			fmt.Sprintf("the timeout is %s, since a bare number is seconds", time.Duration(hook.Timeout)),
			"write it with a unit, as in 30s").With(finding.Warning))
	}
	doc, err := jsonedit.Parse(c.HookEntry(hook).Handler)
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
		findings = append(findings, finding.DeadMatcher.At(options, `a hook with "if" runs only on tool events, so this one never would`, `remove "if"`))
	}
	return findings
}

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
	if strings.ContainsAny(matcher, `\^$.*+?()[]{}`) {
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

func (c claude) Obstacles(root, dir string) finding.List {
	var findings finding.List
	if dir != root {
		findings = append(findings, finding.BelowRoot.In("",
			fmt.Sprintf("%s loads none of the project's hooks when it is started in %s, below the project's root", c.Title(), dir),
			"start it in "+root).With(finding.Warning))
	}
	local := filepath.Join(git.MainWorktree(root), ".claude", "settings.local.json")
	managed := "/etc/claude-code/managed-settings.json"
	if runtime.GOOS == "darwin" {
		managed = "/Library/Application Support/ClaudeCode/managed-settings.json"
	}
	overridden := false
	for _, path := range slices.Compact([]string{filepath.Join(root, ".claude", "settings.local.json"), local, filepath.Join(root, c.File()), c.UserFile(), managed}) {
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
			// Other files still load, so this one is no obstacle, but its owner will want to know.
			if name != c.File() {
				findings = append(findings, ignored...)
			}
			continue
		}
		// A local false beats the project's true, and nothing beats the user's.
		disable := doc.Root.Get("disableAllHooks")
		if disable.True() && (name != c.File() || !overridden) {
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

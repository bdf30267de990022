package host

import (
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"

	"github.com/harness/harness/internal/lib/finding"
	"github.com/harness/harness/internal/lib/suggest"
	"github.com/harness/harness/manifest"
)

// patternMarks make a matcher a regular expression.
const patternMarks = `\^$.*+?()[]{}`

// claudeMatcher says why a matcher, or a part of it, never matches. The host
// reads words joined by | or a comma as exact names, and anything else as a
// JavaScript regular expression.
func claudeMatcher(matcher string) (finding.Finding, bool) {
	dead := func(message, fix string) (finding.Finding, bool) {
		return finding.DeadMatcher.In("", message, fix), true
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
	for _, name := range namesIn(matcher) {
		if slices.Contains(claudeTools, name) || strings.HasPrefix(name, "mcp__") {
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

// deadMatcher says why a matcher in the host's own spelling never matches.
func (d *dialect) deadMatcher(event, matcher string) (finding.Finding, bool) {
	if PlainMatcher(matcher) == "" || !d.onTools(event) {
		return finding.Finding{}, false
	}
	if d.name == manifest.Claude {
		return claudeMatcher(matcher)
	}
	if _, err := regexp.Compile(matcher); err != nil && !strings.Contains(matcher, "(?") {
		return finding.DeadMatcher.In("", fmt.Sprintf("%q is not a regular expression that the host can read", matcher), "list the tools, with | between them"), true
	}
	if d.mcp == "" && strings.Contains(matcher, "mcp__") {
		return finding.DeadMatcher.In("", d.title+" doesn't name MCP tools as Claude Code does", "match the end of the name, as in .*create_issue").With(finding.Warning), true
	}
	// Hosts add tools, so only a matcher that has nothing but Claude Code's is surely a mistake.
	var own []string
	for _, a := range d.tools {
		own = append(own, namesIn(a.own)...)
	}
	if slices.ContainsFunc(namesIn(matcher), func(name string) bool {
		tool, _, _ := strings.Cut(name, "(")
		return slices.Contains(own, name) || !slices.Contains(claudeTools, tool)
	}) {
		return finding.Finding{}, false
	}
	return finding.DeadMatcher.In("", fmt.Sprintf("%s has no tool that %q matches", d.title, matcher),
		"name one of "+strings.Join(slices.Compact(slices.Sorted(slices.Values(own))), ", ")+", or leave this host out").With(finding.Warning), true
}

// Matches reports whether a matcher takes in a tool, as far as Go can read it.
func Matches(matcher, tool string) bool {
	if matcher != "" && !strings.ContainsAny(matcher, patternMarks) {
		return slices.Contains(namesIn(matcher), tool)
	}
	matched, _ := regexp.MatchString(PlainMatcher(matcher), tool)
	return matched
}

// Overlap reports whether some call would run the hooks of both matchers.
func Overlap(a, b string) bool {
	return PlainMatcher(a) == "" || PlainMatcher(b) == "" || a == b ||
		slices.ContainsFunc(slices.Concat(claudeTools, namesIn(a), namesIn(b)), func(tool string) bool { return Matches(a, tool) && Matches(b, tool) })
}

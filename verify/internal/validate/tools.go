package validate

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/harness/harness/internal/cmdline/shell"
	"github.com/harness/harness/internal/host"
	"github.com/harness/harness/internal/host/hosts"
	"github.com/harness/harness/internal/lib/phrase"
	"github.com/harness/harness/internal/lib/suggest"
	"github.com/harness/harness/manifest"
)

// inputKeys holds the fields of some canonical tools' input.
var inputKeys = map[manifest.ToolName][]string{
	"Bash":      {"command", "description", "timeout", "run_in_background", "dangerouslyDisableSandbox"},
	"Read":      {"file_path", "offset", "limit", "pages"},
	"Write":     {"file_path", "content"},
	"Edit":      {"file_path", "old_string", "new_string", "replace_all"},
	"WebFetch":  {"url", "prompt"},
	"WebSearch": {"query", "allowed_domains", "blocked_domains"},
}

// checkTools finds the names in a gate that no tool has, and the fields that its tools' input lacks.
func (c *checker) checkTools(g manifest.Gate) {
	for _, tool := range valuesOf[manifest.ToolName](g) {
		if fix := c.fixForTool(string(*tool)); fix != "" {
			c.dead(manifest.Locate(c.m, tool), fmt.Sprintf("no tool is named %q", *tool), fix)
		}
	}

	tools, fields := fieldOf[[]manifest.ToolName](g, "Tools"), fieldOf[map[string]manifest.Regexp](g, "InputMatch")
	if tools == nil || fields == nil {
		return
	}

	place := manifest.Locate(c.m, fields)
	var known []string
	areAllKnown := true
	for _, tool := range *tools {
		known = append(known, inputKeys[tool]...)
		areAllKnown = areAllKnown && inputKeys[tool] != nil
	}

	for _, key := range slices.Sorted(maps.Keys(*fields)) {
		c.checkExpression(place, string((*fields)[key]), false)
		if areAllKnown && !slices.Contains(known, key) {
			c.dead(place, fmt.Sprintf("the input of %s has no field %q", phrase.List(*tools), key), suggest.Fix(key, known))
		}
	}
}

// fixForTool says what to write for a name that no tool can have, or returns "". Hosts add tools, so a name that is
// merely unknown passes.
func (c *checker) fixForTool(name string) string {
	server, isMCP := strings.CutPrefix(name, "mcp__")
	isKnown := func(h host.Host) bool { return h.CanonicalTool(name) != name }
	switch {
	case strings.Contains(name, "("):
		return "name the tool alone, and put what its input must hold under input_match"
	case strings.ContainsAny(name, "|, "):
		return "make each tool an item of the list"
	case strings.Contains(name, ".*"):
		return "write * for any text: this is no regular expression"
	case isMCP && !strings.Contains(server, "__") && !strings.Contains(server, "*"):
		return "write " + name + "__* for all of that server's tools"
	case isMCP, slices.ContainsFunc(hosts.Listed(c.m), isKnown):
		return ""
	case slices.ContainsFunc(host.CanonicalTools, func(tool string) bool {
		return shell.Word(name).Matches(shell.Word(tool))
	}):
		return ""
	}

	if nearest, isSlip := suggest.Nearest(name, host.CanonicalTools); isSlip {
		return fmt.Sprintf("did you mean %q?", nearest)
	}
	return ""
}

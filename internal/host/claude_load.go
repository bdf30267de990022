package host

import (
	"fmt"
	"slices"
	"strings"

	"github.com/harness/harness/internal/lib/finding"
	"github.com/harness/harness/internal/lib/jsonedit"
)

func (c claude) Load(file string, content []byte) (*jsonedit.Document, finding.List) {
	return c.load(file, content, reading{bom: true, outcome: "ignores this whole file, hooks and deny rules included", fatal: c.fatalFaults})
}

func (c claude) fatalFaults(root *jsonedit.Node) []fault {
	faults := checkFields(root, claudeSettings(), "")
	for _, plugin := range effective(root.Get("enabledPlugins")) {
		if kind := plugin.Kind(); kind == jsonedit.String || kind == jsonedit.Number {
			faults = append(faults, faultAt(plugin, fmt.Sprintf("enabledPlugins: %q must be true or false, but is %s", plugin.Key(), kind), "correct it, or remove the key"))
		}
	}
	for _, member := range effective(root) {
		switch key := member.Key(); {
		case key == "hooks" && slices.ContainsFunc(member.Items(), func(item *jsonedit.Node) bool { return item.Kind() == jsonedit.Object }):
			faults = append(faults, faultAt(member, `"hooks" must be an object, but is a list`, `put each group in a list under its event: {"hooks": {"PreToolUse": [...]}}`))
		case key == "hooks":
			for _, event := range effective(member) {
				faults = append(faults, c.eventFaults(event)...)
			}
		case !slices.Contains(claudeEvents, key) && !slices.Contains(claudeFreeForm, key), slices.Contains(claudeGuardEvents, key):
			faults = append(faults, strayGuards(member, true)...)
		}
	}
	return faults
}

func (c claude) eventFaults(event *jsonedit.Node) []fault {
	var faults []fault
	if slices.Contains(claudeGuardEvents, event.Key()) {
		faults = c.shapeFaults(event)
	} else if !slices.Contains(claudeEvents, event.Key()) && isGroup(event) {
		return strayGuards(event, true)
	}
	for _, child := range event.Children() {
		faults = append(faults, strayGuards(child, false)...)
	}
	return faults
}

// strayGuards finds guard hooks outside their place. The host drops a file that
// has one, rather than run without it. With groups, a matcher group counts too.
func strayGuards(node *jsonedit.Node, groups bool) []fault {
	const fix = `move it into a list under an event in the top-level "hooks", or remove it`
	key := node.Key()
	switch {
	case slices.Contains(claudeGuardEvents, key) && node.Kind() != jsonedit.Null && (node.Kind() != jsonedit.Array || node.Len() > 0):
		return []fault{faultAt(node, key+` stands outside the top-level "hooks"`, fix)}
	case groups && isGroup(node):
		return []fault{faultAt(node, "a group of hooks stands outside any event's list", fix)}
	}
	var faults []fault
	// Most of a large file holds none of the keys, and need not be taken apart.
	if text := node.Text(); !slices.ContainsFunc(append([]string{"hooks", `\u00`}, claudeGuardEvents...), func(key string) bool { return strings.Contains(text, key) }) {
		return nil
	}
	for _, child := range node.Children() {
		faults = append(faults, strayGuards(child, groups && !slices.Contains(claudeEvents, key))...)
	}
	return faults
}

func isGroup(node *jsonedit.Node) bool { return len(node.Get("hooks").Items()) > 0 }

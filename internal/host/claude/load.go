package claude

import (
	"fmt"
	"slices"
	"strings"

	"github.com/harness/harness/internal/host/shape"
	"github.com/harness/harness/internal/lib/jsonedit"
)

const ignoresFile = "ignores this whole file, hooks and deny rules included"

func fatalFaults(root *jsonedit.Node) []shape.Fault {
	faults := shape.Check(root, settings(), "")
	for _, plugin := range shape.Effective(root.Get("enabledPlugins")) {
		if kind := plugin.Kind(); kind == jsonedit.String || kind == jsonedit.Number {
			faults = append(faults, shape.FaultAt(plugin,
				fmt.Sprintf("enabledPlugins: %q must be true or false, but is %s", plugin.Key(), kind),
				"correct it, or remove the key"))
		}
	}

	isObject := func(item *jsonedit.Node) bool { return item.Kind() == jsonedit.Object }
	for _, member := range shape.Effective(root) {
		key := member.Key()
		switch {
		case key == "hooks" && slices.ContainsFunc(member.Items(), isObject):
			faults = append(faults, shape.FaultAt(member, `"hooks" must be an object, but is a list`,
				`put each group in a list under its event: {"hooks": {"PreToolUse": [...]}}`))
		case key == "hooks":
			for _, event := range shape.Effective(member) {
				faults = append(faults, eventFaults(event)...)
			}
		case slices.Contains(guardEvents, key), !slices.Contains(events, key) && !slices.Contains(freeFormKeys, key):
			faults = append(faults, strayGuards(member, true)...)
		}
	}
	return faults
}

func eventFaults(event *jsonedit.Node) []shape.Fault {
	var faults []shape.Fault
	if slices.Contains(guardEvents, event.Key()) {
		faults = dialect.EventFaults(event)
	} else if !slices.Contains(events, event.Key()) && isGroup(event) {
		return strayGuards(event, true)
	}
	for _, child := range event.Children() {
		faults = append(faults, strayGuards(child, false)...)
	}
	return faults
}

// strayGuards finds guard hooks outside their place. The host drops a file that has one, rather than run without it.
// With groups, a matcher group counts too.
func strayGuards(node *jsonedit.Node, groups bool) []shape.Fault {
	const fix = `move it into a list under an event in the top-level "hooks", or remove it`
	key := node.Key()
	switch {
	case slices.Contains(guardEvents, key) && !isEmpty(node):
		return []shape.Fault{shape.FaultAt(node, key+` stands outside the top-level "hooks"`, fix)}
	case groups && isGroup(node):
		return []shape.Fault{shape.FaultAt(node, "a group of hooks stands outside any event's list", fix)}
	}

	// Most of a large file holds none of the keys, even escaped, and need not be taken apart.
	written := node.Text()
	signs := append([]string{"hooks", `\u00`}, guardEvents...)
	if !slices.ContainsFunc(signs, func(sign string) bool { return strings.Contains(written, sign) }) {
		return nil
	}

	var faults []shape.Fault
	for _, child := range node.Children() {
		faults = append(faults, strayGuards(child, groups && !slices.Contains(events, key))...)
	}
	return faults
}

func isGroup(node *jsonedit.Node) bool { return len(node.Get("hooks").Items()) > 0 }

func isEmpty(node *jsonedit.Node) bool {
	return node.Kind() == jsonedit.Null || (node.Kind() == jsonedit.Array && node.Len() == 0)
}

package host

import (
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/harness/harness/internal/finding"
	"github.com/harness/harness/internal/jsonedit"
)

// fault is a value that the host rejects.
type fault struct {
	node         *jsonedit.Node
	message, fix string
	// incomplete marks an object that lacks a key.
	incomplete bool
}

func faultAt(node *jsonedit.Node, message, fix string) fault {
	return fault{node: node, message: message, fix: fix}
}

// PlaceOf returns where a value stands in a file.
func PlaceOf(file string, node *jsonedit.Node) finding.Place {
	line, column := node.Position()
	return finding.Place{File: file, Line: line, Column: column}
}

func (c claude) Load(file string, content []byte) (*jsonedit.Document, finding.List) {
	ignored := func(place finding.Place, cause, fix string) finding.Finding {
		return finding.SettingsIgnored.At(place, c.Title()+" ignores this whole file, hooks and deny rules included: "+cause, fix)
	}
	doc, err := jsonedit.Parse(content)
	if syntax, ok := errors.AsType[*jsonedit.SyntaxError](err); ok {
		place := finding.Place{File: file, Line: syntax.Line, Column: syntax.Column}
		if syntax.TooDeep {
			return nil, finding.List{finding.TooLarge.At(place, syntax.Cause, "flatten them")}
		}
		return nil, finding.List{ignored(place, syntax.Cause, "correct the file so that it is strict JSON")}
	}
	const most = 20
	var findings finding.List
	for _, f := range claudeFatalFaults(doc.Root) {
		found := ignored(PlaceOf(file, f.node), f.message, f.fix)
		// A setting that is only unfinished leaves the file's meaning clear. Like
		// disableAllHooks, it keeps hooks from running but not from being wired.
		if f.incomplete && f.node.Parent() == doc.Root {
			found.Severity = finding.Warning
		}
		if findings = append(findings, found); len(findings) == most {
			break
		}
	}
	if findings.Has(finding.Error) {
		doc = nil
	}
	return doc, findings.Sorted()
}

func claudeFatalFaults(root *jsonedit.Node) []fault {
	if root.Kind() != jsonedit.Object {
		return []fault{faultAt(root, "it holds "+string(root.Kind())+", not an object", "start the file with { and end it with }")}
	}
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
				faults = append(faults, claudeEventFaults(event)...)
			}
		case !slices.Contains(claudeEvents, key) && !slices.Contains(claudeFreeForm, key), slices.Contains(claudeGuardEvents, key):
			faults = append(faults, strayGuards(member, true)...)
		}
	}
	return faults
}

// effective returns an object's members without those that a later duplicate hides.
func effective(object *jsonedit.Node) []*jsonedit.Node {
	last := map[string]*jsonedit.Node{}
	for _, member := range object.Members() {
		last[member.Key()] = member
	}
	return slices.DeleteFunc(slices.Clone(object.Members()), func(member *jsonedit.Node) bool { return last[member.Key()] != member })
}

func claudeEventFaults(event *jsonedit.Node) []fault {
	var faults []fault
	if slices.Contains(claudeGuardEvents, event.Key()) {
		faults = claudeShapeFaults(event)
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
	key, empty := node.Key(), node.Kind() == jsonedit.Null || node.Kind() == jsonedit.Array && node.Len() == 0
	switch {
	case slices.Contains(claudeGuardEvents, key) && !empty:
		return []fault{faultAt(node, key+` stands outside the top-level "hooks"`, fix)}
	case groups && isGroup(node):
		return []fault{faultAt(node, "a group of hooks stands outside any event's list", fix)}
	}
	var faults []fault
	for _, child := range node.Children() {
		faults = append(faults, strayGuards(child, groups && !slices.Contains(claudeEvents, key))...)
	}
	return faults
}

func isGroup(node *jsonedit.Node) bool { return len(node.Get("hooks").Items()) > 0 }

// claudeShapeFaults returns the malformed parts of an event's value.
func claudeShapeFaults(event *jsonedit.Node) []fault {
	const groupForm = `write {"matcher": "Bash", "hooks": [{"type": "command", "command": "..."}]}`
	name := event.Key()
	if kind := event.Kind(); kind != jsonedit.Array && kind != jsonedit.Null {
		return []fault{faultAt(event, fmt.Sprintf("%s must be a list of groups, but is %s", name, kind), "put [ and ] around the groups")}
	}
	var faults []fault
	for _, group := range event.Items() {
		if group.Get("hooks").Kind() != jsonedit.Array {
			faults = append(faults, faultAt(group, fmt.Sprintf(`an entry of %s is not a group with a "hooks" list`, name), groupForm))
			continue
		}
		faults = append(faults, checkFields(group, fields{"matcher": {kind: jsonedit.String}}, name+": ")...)
		for _, handler := range group.Get("hooks").Items() {
			faults = append(faults, claudeHandlerFaults(handler, name+": ")...)
		}
	}
	return faults
}

func claudeHandlerFaults(handler *jsonedit.Node, prefix string) []fault {
	shape, ok := claudeHandlers()[handler.Get("type").Str()]
	if !ok {
		return []fault{faultAt(handler, prefix+"a hook has no type that the host knows", `set "type" to command, prompt, agent, http or mcp_tool`)}
	}
	return checkFields(handler, shape, prefix)
}

// fields describes the keys of an object that the host checks.
type fields map[string]field

type field struct {
	kind     jsonedit.Kind
	required bool
	choices  []string
	// positive and whole restrict a number, and link a string.
	positive, whole, link bool
	// each is the kind of a list's items or an object's values.
	each   jsonedit.Kind
	fields fields
}

func checkFields(object *jsonedit.Node, shape fields, prefix string) []fault {
	var faults []fault
	for key, f := range shape {
		value := object.Get(key)
		if value == nil {
			if f.required {
				faults = append(faults, fault{object, fmt.Sprintf("%s%q is missing", prefix, key), "add it, or remove the entry", true})
			}
			continue
		}
		if want := f.unmet(value); want != "" {
			faults = append(faults, faultAt(value, fmt.Sprintf("%s%q must be %s, but is %.60s", prefix, key, want, describe(value)), "correct it, or remove the key"))
		} else {
			faults = append(faults, checkFields(value, f.fields, prefix+key+": ")...)
		}
	}
	slices.SortFunc(faults, func(a, b fault) int { return strings.Compare(a.message, b.message) })
	return faults
}

// unmet returns what the value would have to be, or "" if it is that.
func (f field) unmet(value *jsonedit.Node) string {
	switch number := value.Num(); {
	case len(f.choices) > 0 && !slices.Contains(f.choices, value.Str()):
		return "one of " + strings.Join(f.choices, ", ")
	case len(f.choices) > 0:
		return ""
	case f.kind != "" && value.Kind() != f.kind:
		return string(f.kind)
	case f.positive && number <= 0:
		return "above 0"
	case f.whole && number != float64(int64(number)):
		return "a whole number"
	case f.each != "" && slices.ContainsFunc(value.Children(), func(child *jsonedit.Node) bool { return child.Kind() != f.each }):
		return fmt.Sprintf("%s in which each value is %s", f.kind, f.each)
	case f.link:
		if link, err := url.Parse(value.Str()); err == nil && link.Scheme == "" {
			return "a URL"
		}
	}
	return ""
}

func describe(value *jsonedit.Node) string {
	if value.Kind() == jsonedit.Object || value.Kind() == jsonedit.Array {
		return string(value.Kind())
	}
	return value.Text()
}

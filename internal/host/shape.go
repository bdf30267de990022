package host

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/harness/harness/internal/lib/disk"
	"github.com/harness/harness/internal/lib/finding"
	"github.com/harness/harness/internal/lib/jsonedit"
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

// reading is how strictly a host reads its file.
type reading struct {
	comments, bom bool
	// outcome completes a sentence about the host, and fatal finds what brings it about in an object.
	outcome string
	fatal   func(root *jsonedit.Node) []fault
}

func (d *dialect) load(file string, content []byte, r reading) (*jsonedit.Document, finding.List) {
	ignored := func(place finding.Place, cause, fix string) finding.Finding {
		return finding.SettingsIgnored.At(place, d.title+" "+cmp.Or(r.outcome, "ignores this whole file")+": "+cause, fix)
	}
	parse, form := jsonedit.Parse, "strict JSON"
	if r.comments {
		parse, form = jsonedit.ParseCommented, "JSON, comments aside"
	}
	doc, err := parse(content)
	if syntax, ok := errors.AsType[*jsonedit.SyntaxError](err); ok {
		place := finding.Place{File: file, Line: syntax.Line, Column: syntax.Column}
		if syntax.TooDeep {
			return nil, finding.List{finding.TooLarge.At(place, syntax.Cause, "flatten them")}
		}
		return nil, finding.List{ignored(place, syntax.Cause, "correct the file so that it is "+form)}
	}
	var faults []fault
	switch root := doc.Root; {
	case !r.bom && bytes.HasPrefix(content, []byte("\uFEFF")):
		faults = append(faults, faultAt(root, "it starts with a byte order mark", "save it as UTF-8 without one"))
	case root.Kind() != jsonedit.Object:
		faults = append(faults, faultAt(root, "it holds "+string(root.Kind())+", not an object", "start the file with { and end it with }"))
	case r.fatal != nil:
		faults = r.fatal(root)
	}
	const most = 20
	var findings finding.List
	for _, f := range faults[:min(len(faults), most)] {
		found := ignored(PlaceOf(file, f.node), f.message, f.fix)
		// A setting that is only unfinished leaves the file's meaning clear. Like
		// disableAllHooks, it keeps hooks from running but not from being wired.
		if f.incomplete && (f.node == doc.Root || f.node.Parent() == doc.Root) {
			found.Severity = finding.Warning
		}
		findings = append(findings, found)
	}
	if findings.Has(finding.Error) {
		doc = nil
	}
	return doc, findings.Sorted()
}

// peek returns a file of a host's that may hold a switch, or nil.
func peek(path string) *jsonedit.Node {
	content, _ := disk.Read(path, MaxSettings) // what can't be read sets nothing
	if doc, err := jsonedit.ParseCommented(content); err == nil {
		return doc.Root
	}
	return nil
}

// effective returns an object's members without those that a later duplicate hides.
func effective(object *jsonedit.Node) []*jsonedit.Node {
	last := map[string]*jsonedit.Node{}
	for _, member := range object.Members() {
		last[member.Key()] = member
	}
	return slices.DeleteFunc(slices.Clone(object.Members()), func(member *jsonedit.Node) bool { return last[member.Key()] != member })
}

// shapeFaults returns the malformed parts of an event's value.
func (d *dialect) shapeFaults(event *jsonedit.Node) []fault {
	const groupForm = `write {"hooks": [{"type": "command", "command": "..."}]}`
	name := event.Key()
	if kind := event.Kind(); kind != jsonedit.Array && kind != jsonedit.Null {
		return []fault{faultAt(event, fmt.Sprintf("%s must be a list, but is %s", name, kind), "put [ and ] around its entries")}
	}
	var faults []fault
	for _, group := range event.Items() {
		if d.flat {
			faults = append(faults, d.handlerFaults(group, name+": ")...)
			continue
		}
		if group.Get("hooks").Kind() != jsonedit.Array {
			faults = append(faults, faultAt(group, fmt.Sprintf(`an entry of %s is not a group with a "hooks" list`, name), groupForm))
			continue
		}
		faults = append(faults, checkFields(group, fields{"matcher": {kind: jsonedit.String}}, name+": ")...)
		for _, handler := range group.Get("hooks").Items() {
			faults = append(faults, d.handlerFaults(handler, name+": ")...)
		}
	}
	return faults
}

func (d *dialect) handlerFaults(handler *jsonedit.Node, prefix string) []fault {
	kind, shapes := handler.Get("type").Str(), d.handlers()
	if kind == "" && d.flat && handler.Kind() == jsonedit.Object {
		kind = "command"
	}
	shape, ok := shapes[kind]
	if kind == "command" && d.flat && handler.Get(d.command) == nil && handler.Get("command") == nil && handler.Get("powershell") == nil {
		return []fault{faultAt(handler, fmt.Sprintf("%s%q is missing", prefix, d.command), "add it, or remove the entry")}
	}
	if !ok {
		return []fault{faultAt(handler, prefix+"a hook has no type that the host knows", `set "type" to one of `+strings.Join(slices.Sorted(maps.Keys(shapes)), ", "))}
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

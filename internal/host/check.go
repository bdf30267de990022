package host

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/harness/harness/internal/lib/finding"
	"github.com/harness/harness/internal/lib/jsonedit"
	"github.com/harness/harness/internal/lib/suggest"
	"github.com/harness/harness/manifest"
)

const onlyOnTools = `a hook with "if" runs only on tool events, so this one never would`

func (d *dialect) CheckHook(m *manifest.Manifest, hook *manifest.Hook) finding.List {
	var findings finding.List
	name, options := string(hook.Event), manifest.Locate(m, &hook.HostOptions)
	spelled := *hook
	if hook.Script != "" {
		spelled.Command = string(hook.Script)
	}
	entry := d.Entry(spelled)
	if name != "" && d.eventFor(name) == "" {
		fix := suggest.Fix(name, d.knownEvents())
		if slices.ContainsFunc(dialects, func(other *dialect) bool { return other.eventFor(name) != "" }) {
			fix = fmt.Sprintf("give the hook hosts, without %s", d.name)
		}
		findings = append(findings, finding.UnknownEvent.At(manifest.Locate(m, &hook.Event), fmt.Sprintf("%s has no event %q", d.title, name), fix))
	}
	if dead, ok := d.deadMatcher(entry.Event, entry.Matcher); ok {
		dead.Place = manifest.Locate(m, &hook.Matcher)
		findings = append(findings, dead)
	}
	if looksLikeMilliseconds(time.Duration(hook.Timeout).Seconds()) {
		findings = append(findings, finding.TimeoutUnit.At(manifest.Locate(m, &hook.Timeout),
			fmt.Sprintf("the timeout is %s, since a bare number is seconds", time.Duration(hook.Timeout)),
			"write it with a unit, as in 30s").With(finding.Warning))
	}
	doc, err := jsonedit.Parse(entry.Handler)
	if err != nil || len(hook.HostOptions) == 0 {
		return findings
	}
	for _, f := range d.handlerFaults(doc.Root, "host_options for "+d.title+": ") {
		findings = append(findings, finding.MalformedHook.At(options, f.message, f.fix))
	}
	known := slices.Sorted(maps.Keys(d.handlers()[cmp.Or(doc.Root.Get("type").Str(), "command")]))
	for _, key := range slices.Sorted(maps.Keys(hook.HostOptions)) {
		switch {
		case key == "type" || len(known) == 0 || slices.Contains(known, key):
		case key == "args" || key == "if":
			findings = append(findings, finding.MalformedHook.At(options, fmt.Sprintf("%s would run the hook without its %q", d.title, key), "give the hook hosts: [claude]"))
		default:
			findings = append(findings, finding.UnknownKey.At(options,
				fmt.Sprintf("%s isn't known to read %q on this type of hook", d.title, key), suggest.Fix(key, known)).With(finding.Warning))
		}
	}
	if doc.Root.Get("if") != nil && !d.onTools(entry.Event) {
		findings = append(findings, finding.DeadMatcher.At(options, onlyOnTools, `remove "if"`))
	}
	return findings
}

func (d *dialect) Inspect(file string, doc *jsonedit.Document) finding.List {
	var findings finding.List
	add := func(f finding.Finding, node *jsonedit.Node) {
		f.Place = PlaceOf(file, node)
		findings = append(findings, f)
	}
	hooks, known := doc.Root.Get("hooks"), d.knownEvents()
	if kind := hooks.Kind(); kind != jsonedit.Object && kind != jsonedit.Absent && kind != jsonedit.Null {
		add(finding.MalformedHook.In("", `"hooks" must be an object, but is `+string(kind), `write {"hooks": {"EVENT": [...]}}`), hooks)
	}
	for _, event := range effective(doc.Root) {
		if slices.Contains(known, event.Key()) && event.Len() > 0 {
			add(finding.MalformedHook.In("", event.Key()+` stands outside "hooks", where `+d.title+" doesn't look", `move it into "hooks"`), event)
		}
	}
	for _, first := range shadowed(hooks) {
		add(finding.MalformedHook.In("", fmt.Sprintf("%q is written twice, and %s reads only the last", first.Key(), d.title), "merge the two into one"), first)
	}
	for _, event := range effective(hooks) {
		name := event.Key()
		if !slices.Contains(known, name) {
			if slices.ContainsFunc(event.Children(), func(item *jsonedit.Node) bool {
				return item.Kind() != jsonedit.String || event.Kind() == jsonedit.Object
			}) {
				add(d.unknownEvent(name), event)
			}
			continue
		}
		for _, f := range d.shapeFaults(event) {
			add(finding.MalformedHook.In("", f.message+", so "+d.title+" skips it", f.fix), f.node)
		}
		for _, wired := range scan(d.flat, doc, name) {
			matcher := cmp.Or(wired.Group, wired.Node).Get("matcher")
			if dead, ok := d.deadMatcher(name, matcher.Str()); ok {
				dead.Fix = strings.Replace(dead.Fix, "host_options: {if: ", `in the hook {"if": `, 1)
				add(dead, matcher)
			}
			if condition := wired.Node.Get("if"); condition != nil && !d.onTools(name) {
				add(finding.DeadMatcher.In("", onlyOnTools, `remove "if"`), condition)
			}
			if wrong, ok := d.wrongUnit(wired.Node.Get(d.timeout).Num()); ok {
				add(wrong, wired.Node.Get(d.timeout))
			}
		}
	}
	return findings
}

// shadowed returns "hooks" and its events where a later duplicate hides them.
func shadowed(hooks *jsonedit.Node) (hidden []*jsonedit.Node) {
	if first := hooks.Shadowed(); first != nil {
		hidden = append(hidden, first)
	}
	read := map[*jsonedit.Node]bool{}
	for _, event := range effective(hooks) {
		read[event] = true
	}
	return append(hidden, slices.DeleteFunc(slices.Clone(hooks.Members()), func(event *jsonedit.Node) bool { return read[event] })...)
}

func (d *dialect) unknownEvent(name string) finding.Finding {
	message, fix := fmt.Sprintf("%s has no event %q", d.title, name), suggest.Fix(cmp.Or(d.eventFor(name), name), d.knownEvents())
	if d.name == manifest.Cursor {
		message += ", and is reported to drop a file that has an unknown one"
	}
	return finding.UnknownEvent.In("", message, fix).With(finding.Warning)
}

func (d *dialect) wrongUnit(count float64) (finding.Finding, bool) {
	unit, meant, wrong := "seconds", count/1000, looksLikeMilliseconds(count)
	if d.unit == time.Millisecond {
		unit, meant, wrong = "milliseconds", count*1000, count > 0 && count <= 600
	}
	return finding.TimeoutUnit.In("", fmt.Sprintf("%s counts %s, so this timeout is %s", d.title, unit, time.Duration(min(count, 1e9))*d.unit),
		fmt.Sprintf("write %g", meant)).With(finding.Warning), wrong
}

// looksLikeMilliseconds reports whether a number of seconds is above an hour, or is round only as thousandths.
func looksLikeMilliseconds(seconds float64) bool {
	return seconds > 3600 || seconds >= 1000 && math.Mod(seconds, 500) == 0
}

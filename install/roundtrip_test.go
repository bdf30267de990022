package install

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
	"pgregory.net/rapid"

	"github.com/harness/harness/internal/finding"
	"github.com/harness/harness/internal/scratch"
)

// roundTrip checks that apply only adds, that a second one writes nothing, and
// that uninstall gives back every byte.
func roundTrip(t scratch.Failer, p scratch.Project, original string) {
	t.Helper()
	p.Write(settings, original)
	before := p.Tree(false)
	must(t, tryApply(p, sample))

	applied := strings.TrimPrefix(p.Read(settings), "\uFEFF")
	if !json.Valid([]byte(applied)) || !strings.Contains(gjson.Get(applied, "hooks.PostToolUse").Raw, `"fmt && echo é > <out>"`) {
		t.Fatalf("the hooks are not wired in:\n%s", applied)
	}
	// An empty container has nowhere to keep its inner space, and null must make way.
	kept := original
	if strings.Trim(original, "\uFEFF \t\r\n") == "" || strings.Contains(original, "null") {
		kept = ""
	}
	rest := p.Read(settings)
	for _, char := range []byte(kept) {
		at, space := strings.IndexByte(rest, char), char <= ' '
		if at < 0 && !space {
			t.Fatalf("apply did more than add to:\n%s\nit gave:\n%s", original, applied)
		} else if at == 0 || !space {
			rest = rest[at+1:]
		}
	}
	if strings.Contains(original, "\r\n") && strings.Count(applied, "\n") != strings.Count(applied, "\r\n") {
		t.Fatalf("apply mixed line ends: %q", applied)
	}

	once := p.Tree(true)
	must(t, tryApply(p, sample))
	sameTree(t, "a second apply wrote", p.Tree(true), once)
	must(t, tryUninstall(p))
	sameTree(t, "uninstall left a trace", p.Tree(false), before)
}

func TestPublicSettingsFiles(t *testing.T) {
	t.Parallel()
	dir := scratch.Shared(t, "settings-files/claude")
	labels, err := os.ReadFile(filepath.Join(dir, "LOADS.tsv"))
	must(t, err)
	for _, row := range strings.Split(strings.TrimSpace(string(labels)), "\n")[1:] {
		name, label, _ := strings.Cut(row, "\t")
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			content, err := os.ReadFile(filepath.Join(dir, name))
			must(t, err)
			p := scratch.New(t)
			if label == "not-tried" {
				t.Skip("the client was not run on this file")
			}
			// The client loads the last of two keys, and apply won't choose between them.
			refusal := finding.SettingsIgnored
			if strings.Count(string(content), `"UserPromptSubmit":`) > 1 {
				refusal = finding.DuplicateKey
			} else if label == "loads" || strings.TrimSpace(string(content)) == "" {
				roundTrip(t, p, string(content))
				return
			}
			p.Write(settings, string(content))
			before := p.Tree(true)
			faults := finding.From(tryApply(p, sample))
			if len(faults) == 0 || faults[0].Kind != refusal || faults[0].Line == 0 {
				t.Fatalf("the client drops this file, and apply says: %v", faults)
			}
			sameTree(t, "a refused apply wrote", p.Tree(true), before)
		})
	}
}

// layout draws the ways in which people and programs write JSON.
type layout struct {
	t                    *rapid.T
	unit, newline, colon string
}

func (l layout) wrap(brackets string, depth int, items []string) string {
	open, closing := brackets[:1], brackets[1:]
	indent := l.newline + strings.Repeat(l.unit, depth)
	switch {
	case len(items) == 0:
		return open + rapid.SampledFrom([]string{"", " ", indent}).Draw(l.t, "inside") + closing
	case l.newline == "" || rapid.IntRange(0, 5).Draw(l.t, "inline") == 0:
		return open + strings.Join(items, rapid.SampledFrom([]string{",", ", ", " , "}).Draw(l.t, "comma")) + closing
	}
	return open + indent + l.unit + strings.Join(items, ","+indent+l.unit) + indent + closing
}

func (l layout) some(label string, choices ...string) []string {
	return rapid.SliceOfNDistinct(rapid.SampledFrom(choices), 0, len(choices), rapid.ID).Draw(l.t, label)
}

func (l layout) groups() string {
	var groups []string
	for _, matcher := range l.some("matchers", `"Bash"`, `"*"`, `"Edit|Write"`, "") {
		var members, handlers []string
		commands := []string{"chime", "test-harness/run.sh", `a \u0026\u0026 b`}
		// The sample's own hook under another matcher would be drift.
		if matcher != "" && matcher != `"*"` {
			commands = commands[1:]
		}
		for _, command := range l.some("commands", commands...) {
			handlers = append(handlers, l.wrap("{}", 5, []string{`"type"` + l.colon + `"command"`, `"command"` + l.colon + `"` + command + `"`}))
		}
		if matcher != "" {
			members = append(members, `"matcher"`+l.colon+matcher)
		}
		groups = append(groups, l.wrap("{}", 3, append(members, `"hooks"`+l.colon+l.wrap("[]", 4, handlers))))
	}
	return l.wrap("[]", 2, groups)
}

func drawSettings(t *rapid.T) string {
	l := layout{
		t, rapid.SampledFrom([]string{"  ", "    ", "\t"}).Draw(t, "unit"),
		rapid.SampledFrom([]string{"\n", "\r\n", ""}).Draw(t, "newline"), rapid.SampledFrom([]string{": ", ":", " : "}).Draw(t, "colon"),
	}
	var events, members []string
	for _, event := range l.some("events", "PreToolUse", "PostToolUse", "Stop", "SessionStart", "Notification") {
		events = append(events, `"`+event+`"`+l.colon+l.groups())
	}
	values := map[string]string{
		"hooks": l.wrap("{}", 1, events), "a.b": "12345678901234567890", "*": "1.50", "@this": `"\u00e9 && >"`, "é": `{"k":1,"k":2}`,
	}
	for _, key := range l.some("keys", "hooks", "a.b", "*", "@this", "é") {
		members = append(members, `"`+key+`"`+l.colon+values[key])
	}
	return rapid.SampledFrom([]string{"", "\uFEFF"}).Draw(t, "bom") + l.wrap("{}", 0, members) + strings.Repeat(l.newline, rapid.IntRange(0, 2).Draw(t, "ends"))
}

// seeded runs a property on the same inputs each time, unless -rapid.seed is given.
func seeded(t *testing.T, property func(*rapid.T, scratch.Project)) {
	t.Helper()
	scratch.SeedProperties(t)
	dir, runs := t.TempDir(), 0
	rapid.Check(t, func(t *rapid.T) {
		runs++
		property(t, scratch.In(t, fmt.Sprint(dir, "/", runs)))
	})
}

func TestGeneratedSettingsFiles(t *testing.T) {
	seeded(t, func(t *rapid.T, p scratch.Project) { roundTrip(t, p, drawSettings(t)) })
}

func TestUninstallAfterAnyManifests(t *testing.T) {
	seeded(t, func(t *rapid.T, p scratch.Project) {
		p.Write(settings, drawSettings(t))
		before := p.Tree(false)
		pick := func(choices ...string) string { return rapid.SampledFrom(choices).Draw(t, "choice") }
		for range 3 {
			text := "version: 1\n" + pick("", "gates: [{name: g, kind: git}]\n") + "hooks:\n"
			for _, name := range (layout{t: t}).some("hooks", "a", "b", "c") {
				text += fmt.Sprintf("- {name: %s, event: %s, matcher: %q, command: %s}\n", name, pick("Stop", "PreToolUse"), pick("", "Bash"), pick("x", "y"))
			}
			must(t, tryApply(p, text))
			once := p.Tree(true)
			must(t, tryApply(p, text))
			sameTree(t, "a second apply wrote", p.Tree(true), once)
		}
		must(t, tryUninstall(p))
		sameTree(t, "uninstall left a trace", p.Tree(false), before)
	})
}

func TestFilesWithNothingInThem(t *testing.T) {
	t.Parallel()
	for _, original := range []string{"", "\n", "\uFEFF", " \r\n", "{}", "{\n}\n", `{"hooks":null}`, `{"hooks": {"Stop": null}}`} {
		roundTrip(t, scratch.New(t), original)
	}
}

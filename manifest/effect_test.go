package manifest_test

import (
	"cmp"
	"encoding/json"
	"strings"
	"testing"

	"github.com/harness/harness/manifest"
)

func TestEffects(t *testing.T) {
	for _, c := range []struct {
		text string
		want manifest.Effect
	}{
		{"gates: [«|{name: a, kind: git}»]", manifest.Tightens},
		{"gates: [{name: a, kind: git«, mode: warn|»}]", manifest.Tightens},
		{"gates: [{name: a, kind: git«, allow: [git clean]|»}]", manifest.Tightens},
		{"gates: [{name: a, kind: git«, agents: [qa]|»}]", manifest.Tightens},
		{"gates: [{name: a, kind: paths, paths: [a«|, b»]}]", manifest.Tightens},
		{"gates: [{name: a, kind: subagents, max_total: «9|3»}]", manifest.Tightens},
		{"gates: [{name: a, kind: subagents, types: [a«, b|»]}]", manifest.Tightens},
		{"workflows: [{name: w, steps: [{name: a, run: x«, paths: [a]|»}]}]", manifest.Tightens},
		{"workflows: [{name: w, steps: [{name: a, run: x«|, agents: [qa]»}]}]", manifest.Tightens},
		{"settings: {claude: {permissions: {deny: [a«|, b»]}}}", manifest.Tightens},
		{"contracts: [{name: c, files: [a], max_lines: «9|3»}]", manifest.Tightens},
		{"gates: [{name: a, kind: git, mode: «audit|advise»}]", manifest.Tightens},
		{"gates: [{name: a, kind: git, mode: «advise|warn»}]", manifest.Tightens},
		{"gates: [{name: a, kind: delete«, branches: [main]|»}]", manifest.Tightens},
		{"gates: [{name: a, kind: git, deny: «destructive|skipping-git-hooks»}]", manifest.Loosens},
		{"gates: [{name: a, kind: git, deny: «skipping-git-hooks|writes»}]", manifest.Loosens},
		{"gates: [{name: a, kind: paths, paths: [a], access: «[change, delete]|[write]»}]", manifest.Tightens},
		{"gates: [{name: a, kind: paths, paths: [a], access: «[write]|[create, change, delete]»}]", manifest.Neutral},
		{"gates: [{name: a, kind: paths, paths: [a], access: «[edit]|[create, change]»}]", manifest.Tightens},
		{"gates: [{name: a, kind: paths, paths: [a], access: [read«|, stage»]}]", manifest.Tightens},
		{"gates: [{name: a, kind: command, commands: [a]«, match: b|»}]", manifest.Tightens},
		{"gates: [{name: a, kind: command, match: b«, commands: [a]|»}]", manifest.Tightens},
		{"gates: [{name: a, kind: command, match: b, dirs: [a«|, b»]}]", manifest.Tightens},
		{"gates: [{name: a, kind: content, match: a«|, secrets: true»}]", manifest.Tightens},
		{"gates: [{name: a, kind: content, secrets: true«|, match: a»}]", manifest.Tightens},
		{"gates: [{name: a, kind: content, match: «a|b»}]", manifest.Loosens},
		{"gates: [{name: a, kind: content, match: a«, agents: [main-agent]|»}]", manifest.Tightens},
		{"gates: [{name: a, kind: commit, deny_message: a«|, require_message: b»}]", manifest.Tightens},
		{"gates: [{name: a, kind: commit, deny_message: a«|, also_change: [b]»}]", manifest.Tightens},
		{"gates: [{name: a, kind: commit, also_change: [a«, b|»]}]", manifest.Tightens},
		{"gates: [{name: a, kind: tool, tools: [a], input_match: {a: b«, c: d|»}}]", manifest.Tightens},
		{"gates: [{name: a, kind: check, run: a, at: «commit|edit»}]", manifest.Loosens},
		{"gates: [{name: a, kind: check, run: a, at: commit«, agents: [main-agent]|»}]", manifest.Tightens},
		{"gates: [{name: a, kind: context, text: a, at: prompt«, match: b|»}]", manifest.Tightens},
		{"gates: [{name: a, kind: context, text: «a|b»}]", manifest.Loosens},
		{"workflows: [{name: w«|, on_error: block», steps: [{name: a, run: x}]}]", manifest.Tightens},
		{"workflows: [{name: w, steps: [{name: a, run: x«, allow_flags: [-v]|»}]}]", manifest.Tightens},
		{"workflows: [{name: w, steps: [{name: a, run: x«, except: [a]|»}]}]", manifest.Tightens},
		{"when_gate_missing: «warn|block»", manifest.Tightens},
		{"gates: [{name: a, kind: git, hint: «a|b»}]", manifest.Neutral},
		{"gates: [{name: a, kind: git, mode: off«|, allow: [git clean]»}]", manifest.Neutral},
		{`gates: [{name: a, kind: paths, paths: [a«|, "!a/b"»]}]`, manifest.Loosens},
		{"gates: [{name: a, kind: check, run: «a|b»}]", manifest.Loosens},
		{"workflows: [{name: w, steps: [{name: a, run: x«, valid_for: 1s|»}]}]", manifest.Loosens},
		{"preset: «a|b»\nroles: [{name: x, presets: {a: {model: m}, b: {}}}, {name: y, presets: {a: {}, b: {model: m}}}]", manifest.Loosens},
		{"preset: «a|b»\nroles: [{name: x, presets: {a: {model: m}, b: {model: n}}}]", manifest.Neutral},
		{"hooks: [{name: a, event: Stop, command: «a|b»}]", manifest.Loosens},
	} {
		head, rest, _ := strings.Cut("version: 1\n"+c.text, "«")
		change, tail, _ := strings.Cut(rest, "»")
		var rules []json.RawMessage
		for side := range strings.SplitSeq(change, "|") {
			m, err := manifest.Parse(manifest.FileName, []byte(head+side+tail))
			if err != nil {
				t.Fatal(err)
			}
			rules = append(rules, m.Rules())
		}
		// What tightens loosens when it is taken back, and what is unsure loosens both ways.
		back := map[manifest.Effect]manifest.Effect{manifest.Neutral: manifest.Neutral}[c.want]
		for i, want := range []manifest.Effect{c.want, cmp.Or(back, manifest.Loosens)} {
			if changes := manifest.Diff(rules[i], rules[1-i]); len(changes) != 1 || changes[0].Effect != want {
				t.Errorf("%s, direction %d: got %+v, want %s", c.text, i, changes, want)
			}
		}
	}
}

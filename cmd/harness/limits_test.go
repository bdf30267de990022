package main

import (
	"fmt"
	"strings"
	"testing"
)

// TestEveryLimitRefusesUnderAMemoryCap caps the data segment, where the system
// can. A run that read or expanded its input whole would die, with status 2 from Go.
func TestEveryLimitRefusesUnderAMemoryCap(t *testing.T) {
	t.Parallel()
	const gate = ` | harness gate claude PreToolUse`
	laughs := "version: 1\nx-0: &a0 [ha, ha]\n"
	for i := range 60 {
		laughs += fmt.Sprintf("x-%d: &a%[1]d [*a%d, *a%[2]d]\n", i+1, i)
	}
	for name, c := range map[string]struct{ file, content, script, want string }{
		"manifest":         {script: "truncate harness.yaml; harness validate", want: "the limit is 1 MiB"},
		"aliases":          {"harness.yaml", laughs, "harness validate", "with its aliases expanded"},
		"manifest nesting": {"harness.yaml", "x-a: " + strings.Repeat("[", 500_000), "harness validate", "more than 256 deep"},
		"extends": {
			script: `for i in $(seq 0 17); do echo "{version: 1, extends: [$((i+1))]}" >$i; done; mv 0 harness.yaml; harness validate`, want: "more than 16 deep",
		},
		"base":             {"harness.yaml", "{version: 1, extends: [base]}", "truncate base; harness validate", "too large"},
		"settings":         {script: "truncate " + settings + "; harness apply", want: "the limit is 16 MiB"},
		"settings nesting": {settings, strings.Repeat("[", 15<<20), "harness apply", "more than 256 deep"},
		"snapshot":         {script: "truncate .harness/last-apply.json; harness apply", want: "the limit is 16 MiB"},
		"input":            {script: "yes 2>/dev/null" + gate, want: "larger than 64 MiB"},
		"input nesting":    {"in", `{"a":` + strings.Repeat("[", 30<<20), "cat in" + gate, "more than 256 deep"},
		"shell line":       {"in", "{" + line(strings.Repeat("git a;", 5<<20)) + "}", "cat in" + gate, "longer than 1 MiB"},
	} {
		t.Run(name, func(t *testing.T) {
			p := committedWith(t, "{version: 1, gates: [{name: strict, kind: git, on_error: block}]}")
			if c.file != "" {
				p.Write(c.file, c.content)
			}
			out, _ := p.Try(`truncate() { dd if=/dev/null of="$1" bs=1048576 seek=4096 2>/dev/null; }; ulimit -d 400000; ` + c.script)
			expect(t, out[:min(len(out), 2000)], c.want)
		})
	}
}

// Package launcher writes .harness/gate, the shell script that every wired entry sources. It starts the gate binary or,
// on a machine without one, answers by when_gate_missing.
package launcher

import (
	_ "embed"
	"fmt"
	"strings"

	"github.com/harness/harness/internal/host/event"
	"github.com/harness/harness/internal/host/hosts"
	"github.com/harness/harness/internal/lib/shell"
	"github.com/harness/harness/manifest"
)

//go:embed gate.sh
var script string

// Is reports whether content starts as every release's launcher does.
func Is(content []byte) bool {
	header, _, _ := strings.Cut(script, "\n")
	return strings.HasPrefix(string(content), header)
}

// For returns the launcher of a manifest, which apply takes with the flags given. The file is committed, so a release
// that changes these bytes changes a tracked file in every project.
func For(m *manifest.Manifest, flags string) []byte {
	const missing = "the gate binary is not on this machine."
	apply := "harness and run `harness apply" + flags + "`"
	notice := func(state string) event.Answer {
		return event.Answer{ToUser: []string{"harness: " + state +
			", since " + missing + " Install " + apply + " in this project."}}
	}
	refusal := event.Rule("when_gate_missing").Decide(event.Block,
		"this project needs its gates, and "+missing, "Ask the user to install "+apply+".")

	var cases strings.Builder
	for _, h := range hosts.Listed(m) {
		addCase := func(mode manifest.WhenMissing, kind event.Kind, answer event.Answer) {
			if output := strings.TrimSpace(string(h.Encode(kind, answer))); output != "" {
				fmt.Fprintf(&cases, "%s' %s %s')\n", mode, h.Name(), h.EventName(kind))
				fmt.Fprintf(&cases, "\tprintf '%%s\\n' %s ;;\n", shell.Quote([]string{output}))
			}
		}
		addCase(manifest.MissingWarn, event.SessionStart, notice("this project's gates are not in force"))
		addCase(manifest.MissingBlock, event.SessionStart, notice("tools are refused in this project"))
		addCase(manifest.MissingBlock, event.BeforeTool, event.Answer{Decision: refusal})
		addCase("*", event.BeforeTool, event.Answer{})
	}
	return []byte(strings.NewReplacer("@MODE@", string(m.WhenGateMissing), "@ANSWERS@\n", cases.String()).Replace(script))
}

// Package templates holds the text that harness writes into a project: starter
// manifests and the launcher.
package templates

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
var launcher string

// IsLauncher reports whether content starts as every release's launcher does.
func IsLauncher(content []byte) bool {
	header, _, _ := strings.Cut(launcher, "\n")
	return strings.HasPrefix(string(content), header)
}

// Launcher returns .harness/gate for a manifest, which apply takes with the flags
// given. The file is committed, so a release that changes these bytes changes a
// tracked file in every project.
func Launcher(m *manifest.Manifest, flags string) []byte {
	install := "Install harness and run `harness apply" + flags + "` in this project."
	notice := event.Answer{ToUser: []string{"harness: this project's gates are not in force, since the gate binary is not on this machine. " + install}}
	blocked := event.Answer{ToUser: []string{"harness: tools are refused in this project, since the gate binary is not on this machine. " + install}}
	refusal := event.Answer{Decision: event.Rule("when_gate_missing").Decide(event.Block,
		"this project needs its gates, and the gate binary is not on this machine.", "Ask the user to install harness and run `harness apply"+flags+"`.")}

	var answers strings.Builder
	for _, h := range hosts.Listed(m) {
		answer := func(modes string, kind event.Kind, answer event.Answer) {
			if output := strings.TrimSpace(string(h.Encode(kind, answer))); output != "" {
				fmt.Fprintf(&answers, "%s' %s %s')\n\tprintf '%%s\\n' %s ;;\n", modes, h.Name(), h.EventName(kind), shell.Quote([]string{output}))
			}
		}
		answer(string(manifest.MissingWarn), event.SessionStart, notice)
		answer(string(manifest.MissingBlock), event.SessionStart, blocked)
		answer(string(manifest.MissingBlock), event.BeforeTool, refusal)
		answer("*", event.BeforeTool, event.Answer{})
	}
	return []byte(strings.NewReplacer("@MODE@", string(m.WhenGateMissing), "@ANSWERS@\n", answers.String()).Replace(launcher))
}

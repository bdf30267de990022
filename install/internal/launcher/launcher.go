// Package launcher writes .harness/gate, the shell script that every wired entry sources. The script starts the gate
// binary or a stand-in for it. On a machine where none works, it answers by when_gate_missing.
//
// [For] fills the blanks in gate.sh, and adds npm.sh and download.sh for the stand-ins. [StandInFor] predicts which
// stand-in the script would use on this machine.
package launcher

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"

	"github.com/harness/harness/internal/cmdline/shell"
	"github.com/harness/harness/internal/host"
	"github.com/harness/harness/internal/host/event"
	"github.com/harness/harness/internal/host/hosts"
	"github.com/harness/harness/internal/project"
	"github.com/harness/harness/internal/store/state"
	"github.com/harness/harness/manifest"
)

//go:embed gate.sh
var script string

// whyMark stands in an answer where the launcher puts the reason that it has found.
const whyMark = "@WHY@"

// Is reports whether content starts as a launcher does.
func Is(content string) bool {
	header, _, _ := strings.Cut(script, "\n")
	return strings.HasPrefix(content, header)
}

// For returns the launcher of a scope's manifest.
func For(m *manifest.Manifest, scope project.Scope) []byte {
	var branches strings.Builder
	var startEvents []string
	for _, h := range hosts.Listed(m) {
		for _, a := range answersFor(h, scope) {
			fmt.Fprintf(&branches, "%s) harness_answer=%s ;;\n", a.pattern, a.quoted)
		}
		startEvents = append(startEvents, h.EventName(event.SessionStart))
	}
	slices.Sort(startEvents)

	blanks := strings.NewReplacer(
		"@STARTS@", strings.Join(slices.Compact(startEvents), " | "),
		"@STAND_INS@\n", standInScript(m, scope),
		"@MODE@", string(m.WhenGateMissing),
		"@MARKER@", state.LaidMarker,
		"@TOLD@", state.ToldMarker,
		"@LOST@", state.GateLostVariable,
		"@ANSWERS@\n", branches.String())
	return []byte(blanks.Replace(script))
}

// fallback is a branch of the script's case: a pattern for the mode, the host and the event, and the quoted answer.
type fallback struct{ pattern, quoted string }

// answersFor returns how the script answers a host when there is no gate to start.
func answersFor(h host.Host, scope project.Scope) []fallback {
	remedy := "harness and run " + project.Command(scope, "apply")
	notice := func(state string) event.Answer {
		text := "harness: " + state + ", since " + whyMark + ".\nInstall " + remedy + " in this project."
		return event.Answer{ToUser: []string{text}}
	}
	refusal := event.Answer{Decision: event.Rule("when_gate_missing").Decide(event.Block,
		"this project needs its gates, and they can't start on this machine.\nThat is because "+whyMark+".",
		"Ask the user to install "+remedy+".")}

	spell := func(modes string, answer event.Answer, kinds ...event.Kind) (answers []fallback) {
		for _, kind := range kinds {
			output := strings.TrimSpace(string(h.Encode(kind, answer)))
			if output == "" || h.EventName(kind) == "" {
				continue
			}
			quoted := strings.ReplaceAll(string(shell.Quote([]string{output})), whyMark, `'"$harness_why"'`)
			answers = append(answers, fallback{fmt.Sprintf("%s' %s %s'", modes, h.Name(), h.EventName(kind)), quoted})
		}
		return answers
	}

	warning := notice("this project's gates are not in force")
	return slices.Concat(
		spell("warn*", warning, event.SessionStart, event.Prompt),
		spell("warn-now", warning, event.BeforeTool),
		spell("block", notice("tools are refused in this project"), event.SessionStart, event.Prompt),
		spell("block", refusal, event.BeforeTool, event.SkillShell),
		spell("*", event.Answer{}, event.BeforeTool),
	)
}

// Package launcher writes .harness/gate, the shell script that every wired entry sources. It starts the gate binary or
// a stand-in for it. On a machine where none works, it answers by when_gate_missing.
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
	"github.com/harness/harness/manifest"
)

var (
	//go:embed gate.sh
	script string
	//go:embed gate-0.1.sh
	firstScript string
)

// spelling is what differs between the launchers of two forms.
type spelling struct {
	script string
	// answer is the format of a case's body, and cause says why the gate doesn't answer itself.
	answer, cause string
}

func spellingOf(form host.Form) spelling {
	if form == host.FirstForm {
		return spelling{firstScript, `printf '%%s\n' %s`, "the gate binary is not on this machine."}
	}
	return spelling{script, "harness_answer=%s", whyMark + "."}
}

// whyMark stands in an answer where the launcher puts the reason that it has found.
const whyMark = "@WHY@"

// Is reports whether content starts as every release's launcher does.
func Is(content []byte) bool {
	header, _, _ := strings.Cut(script, "\n")
	return strings.HasPrefix(string(content), header)
}

// For returns the launcher of a manifest, which apply takes with the flags given: none for a project's own. The file is
// committed, so a release that changes these bytes needs a new [host.Form].
func For(m *manifest.Manifest, flags string, form host.Form) []byte {
	spelled := spellingOf(form)
	missing := spelled.cause
	apply := "harness and run `harness apply" + flags + "`"
	notice := func(state string) event.Answer {
		return event.Answer{ToUser: []string{"harness: " + state +
			", since " + missing + " Install " + apply + " in this project."}}
	}
	refusal := event.Rule("when_gate_missing").Decide(event.Block,
		"this project needs its gates, and "+missing, "Ask the user to install "+apply+".")

	var cases strings.Builder
	var starts []string
	for _, h := range hosts.Listed(m) {
		starts = append(starts, h.EventName(event.SessionStart))
		addCase := func(mode manifest.WhenMissing, kind event.Kind, answer event.Answer) {
			output := strings.TrimSpace(string(h.Encode(kind, answer)))
			if output != "" && h.EventName(kind) != "" && form.Wires(kind) {
				fmt.Fprintf(&cases, "%s' %s %s')\n", mode, h.Name(), h.EventName(kind))
				quoted := strings.ReplaceAll(string(shell.Quote([]string{output})), whyMark, `'"$harness_why"'`)
				fmt.Fprintf(&cases, "\t"+spelled.answer+" ;;\n", quoted)
			}
		}
		addCase(manifest.MissingWarn, event.SessionStart, notice("this project's gates are not in force"))
		addCase(manifest.MissingBlock, event.SessionStart, notice("tools are refused in this project"))
		addCase(manifest.MissingBlock, event.BeforeTool, event.Answer{Decision: refusal})
		addCase(manifest.MissingBlock, event.SkillShell, event.Answer{Decision: refusal})
		addCase("*", event.BeforeTool, event.Answer{})
	}
	slices.Sort(starts)
	blanks := strings.NewReplacer(
		"@STARTS@", strings.Join(slices.Compact(starts), " | "),
		"@STAND_INS@\n", standInScript(m, flags == project.Shared.Flag()),
		"@MODE@", string(m.WhenGateMissing),
		"@ANSWERS@\n", cases.String())
	return []byte(blanks.Replace(spelled.script))
}

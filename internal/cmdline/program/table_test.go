package program_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/harness/harness/internal/cmdline/program"
	"github.com/harness/harness/internal/lib/jsonedit"
	"github.com/harness/harness/internal/scratch"
)

func TestMain(m *testing.M) { os.Exit(scratch.Main(m, scratch.Harness)) }

func TestNoProgramHasTwoRows(t *testing.T) {
	seen := map[string]bool{}
	for row := range program.All {
		for name := range strings.FieldsSeq(row.Names) {
			if found, _ := program.Named(name); seen[name] || found != row {
				t.Errorf("%s has a second row", name)
			}
			seen[name] = true
		}
	}
}

func TestNamed(t *testing.T) {
	for written, want := range map[string]string{
		"rm": "rm", "grm": "rm", "gtar": "tar", "git.exe": "git", "python3.12": "python", "sha256sum": "sha256sum",
		"Git": "git", "RM": "rm", "GIT.EXE": "git", "npm.cmd": "npm", "npx.ps1": "npx", "harness-gate.exe": "harness-gate",
		"Python3.EXE": "python", "CD": "", "Eval": "", "install.ps1": "", "test.cmd": "", ".exe": "",
		"gh": "gh", "gzip": "gzip", "gnpm": "", "rm2": "", "r": "", "": "", "head tail": "",
	} {
		row, name := program.Named(written)
		if row.IsListed() != (want != "") || (want != "" && name != want) {
			t.Errorf("%q: got %q, listed: %v, want %q", written, name, row.IsListed(), want)
		}
	}
}

// startsOf returns how a line starts with each name of each row, or of a subcommand's, that passes a test.
func startsOf(passes func(*program.Program) bool) []string {
	var starts []string
	add := func(words string, row *program.Program) {
		if row.Is(program.Dashes) {
			words += " --"
		}
		if passes(row) {
			starts = append(starts, words+strings.Repeat(" 1", int(row.Skips)))
		}
	}

	for row := range program.All {
		for name := range strings.FieldsSeq(row.Names) {
			add(name, row)
			for _, sub := range row.Subcommands {
				add(name+" "+strings.Fields(sub.Names)[0], &sub)
			}
		}
	}
	return starts
}

func isWrapper(row *program.Program) bool { return row.Runs == program.Command }

// A row is all that it takes for the gate to see through a wrapper.
func TestTheGateKnowsEveryWrapper(t *testing.T) {
	t.Parallel()
	text := "version: 1\ngates: [{name: g, kind: command, commands: [deploy]}]\ntests:\n"
	for _, start := range startsOf(isWrapper) {
		text += fmt.Sprintf("  - {name: %q, run: %[1]q, expect: block}\n", start+" deploy")
	}

	p := scratch.New(t)
	p.Write("harness.yaml", text)
	p.Sh("git init -q; harness test")
}

// The same rows tell doctor and adopt which script a hook starts.
func TestDoctorAndAdoptKnowEveryWrapperAndInterpreter(t *testing.T) {
	t.Parallel()
	starts := startsOf(func(row *program.Program) bool {
		return isWrapper(row) || (row.Language != 0 && !row.Is(program.ScriptFirst))
	})
	var hooks []string
	for i, start := range starts {
		command := fmt.Sprintf(`%s "$CLAUDE_PROJECT_DIR/hooks/job%d.sh"`, start, i)
		hooks = append(hooks, fmt.Sprintf(`{"type": "command", "command": %s}`, jsonedit.Marshal(command)))
	}
	p := scratch.New(t)
	p.Write(".claude/settings.json", `{"hooks": {"Stop": [{"hooks": [`+strings.Join(hooks, ",\n")+`]}]}}`)

	findings, _ := p.Try("git init -q; harness doctor")
	p.Sh(fmt.Sprintf("mkdir hooks; cd hooks; for i in $(seq 0 %d); do echo : >job$i.sh; done; chmod +x *", len(starts)))
	adopted := p.Sh("harness adopt >/dev/null; cat harness.yaml")

	for i, start := range starts {
		if !strings.Contains(findings, fmt.Sprintf("there is no file hooks/job%d.sh", i)) {
			t.Errorf("doctor doesn't see the script after %s", start)
		}
		if !strings.Contains(adopted, fmt.Sprintf("name: job%d\n", i)) {
			t.Errorf("adopt doesn't name the hook by the script after %s", start)
		}
	}
}

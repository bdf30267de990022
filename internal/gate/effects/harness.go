package effects

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/harness/harness/internal/cmdline/program"
	"github.com/harness/harness/internal/cmdline/shell"
	"github.com/harness/harness/internal/gate/effects/access"
	"github.com/harness/harness/internal/host/event"
	"github.com/harness/harness/internal/project"
)

// HarnessRun is one run of harness itself.
type HarnessRun struct {
	Command *shell.Command
	// Verb is empty if there is none, and Operands follow it.
	Verb     shell.Word
	Operands []shell.Word
	// Dir is where it runs, after any -C.
	Dir shell.Word

	args shell.Args
}

const harnessOptions shell.Grammar = "C|directory= format= color= for= agent= template= since= fail-on= except= " +
	"rule= h|help"

// AsHarnessRun reads a command as a run of harness that does more than print help.
func AsHarnessRun(command *shell.Command) (HarnessRun, bool) {
	run := HarnessRun{Command: command}
	if script := command.Script(); script != nil {
		command = script
	}
	if strings.HasSuffix(string(command.Args[0].In(command.Dir)), "/"+project.Site{}.Launcher()) {
		run.Verb = "gate"
		return run, true
	}
	if command.Row().Reader != program.Harness {
		return HarnessRun{}, false
	}

	run.args = harnessOptions.Parse(command.Args[1:])
	if operands := run.args.Operands; len(operands) > 0 {
		run.Verb = operands[0]
		run.Operands = operands[1:]
	}
	run.Dir = command.Dir
	if dir, ok := run.args.Value("directory"); ok {
		run.Dir = dir.In(run.Dir)
	}
	return run, !run.IsOn("help")
}

// IsOn reports whether a switch is given, and not as --name=false.
func (r HarnessRun) IsOn(name string) bool {
	value, given := r.args.Value(name)
	isTrue, err := strconv.ParseBool(string(value))
	return given && (value == "" || (err == nil && isTrue))
}

// HarnessRuns returns the runs of harness in the line.
func (e *Effects) HarnessRuns() ([]HarnessRun, error) {
	commands, err := e.Commands()
	var runs []HarnessRun
	for _, command := range commands {
		if run, ok := AsHarnessRun(command); ok {
			runs = append(runs, run)
		}
	}
	return runs, err
}

// Values returns all values that the run gives an option.
func (r HarnessRun) Values(name string) []shell.Word { return r.args.Values(name) }

// harnessWrites returns what the line's runs of harness write.
func (e *Effects) harnessWrites() (accesses []access.Access, failure error) {
	for position, command := range e.Line().Commands {
		run, isHarness := AsHarnessRun(command)
		if !isHarness || e.setting.HarnessWrites == nil {
			continue
		}

		writes, err := e.setting.HarnessWrites(run)
		failure = cmp.Or(failure, err)
		for _, a := range writes {
			a.By, a.Position = command, position
			accesses = append(accesses, a)
		}
	}
	return accesses, failure
}

// Approval is a call's attempt to give a person's approval.
type Approval struct {
	// Step is empty for that of a refused call. Command is nil for a tool.
	Step    shell.Word
	Command *shell.Command
}

// promptSenders are the programs that can give their arguments to an agent as a person's message.
const promptSenders = "claude codex gemini copilot cursor-agent opencode tmux screen"

// Approves returns the call's first attempt to approve: a run of harness approve, or a text which parse takes for an
// approval, and which may come back as a prompt. A subagent's prompt is none, since hosts mark that.
func (e *Effects) Approves(parse func(text string) (step string, isApproval bool)) (Approval, bool) {
	for _, command := range e.Line().Commands {
		if run, isHarness := AsHarnessRun(command); isHarness && run.Verb == "approve" {
			return Approval{shell.Join(run.Operands, " "), command}, true
		}
		if !program.Lists(promptSenders, string(command.Tool())) {
			continue
		}
		for _, word := range append(slices.Clip(command.Args), command.Input) {
			if step, isApproval := parse(string(word)); isApproval {
				return Approval{shell.Word(step), command}, true
			}
		}
	}

	// These take a prompt for later, or for another agent.
	if e.call.Action == event.Indirect || e.call.Action == event.Inert {
		for _, key := range []string{"prompt", "message", "chars"} {
			text, _ := e.call.Input.Text(key)
			if step, isApproval := parse(text); isApproval {
				return Approval{Step: shell.Word(step)}, true
			}
		}
	}
	return Approval{}, false
}

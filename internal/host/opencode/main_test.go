package opencode

import (
	"encoding/json"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/harness/harness/internal/host"
	"github.com/harness/harness/internal/host/event"
	"github.com/harness/harness/internal/lib/jsonedit"
	"github.com/harness/harness/internal/lib/process"
	"github.com/harness/harness/internal/project"
	"github.com/harness/harness/internal/scratch"
	"github.com/harness/harness/manifest"
)

func TestMain(m *testing.M) { os.Exit(scratch.Main(m)) }

// mainSession is the session of most captured payloads.
const mainSession = "ses_d3bc4f513ffeoS1hVxWKmFMTN4"

// echoingTwin stands in for the PowerShell launcher. It refuses with its arguments and the call's command.
const echoingTwin = host.PowerShellMark + `
$call = [Console]::In.ReadToEnd() | ConvertFrom-Json
@{refusal = "$a $($call.tool_input.command)"} | ConvertTo-Json; exit 0`

// step is one call of a plugin's hook.
type step struct {
	Hook    string          `json:"hook"`
	Payload json.RawMessage `json:"payload"`
}

// captured returns the steps that the real client has made, by the names of their files.
func captured(t *testing.T, names ...string) []step {
	t.Helper()
	var steps []step
	for _, name := range names {
		hook, _, _ := strings.Cut(name, "-")
		steps = append(steps, step{hook, json.RawMessage(scratch.In(t, "testdata").Read(name + ".json"))})
	}
	return steps
}

// stage is how a test sets the plugin up.
type stage struct {
	// launcher stands in for the gate. It has the event's name as $2.
	launcher    string
	whenMissing manifest.WhenMissing
	// edit holds pairs of a text in the plugin and its replacement.
	edit []string
	// args are the client's.
	args []string
}

// performance is what came of some steps.
type performance struct {
	// Result is what testdata/client.js prints.
	gjson.Result
	stderr string
	events []event.Event
}

func (s stage) play(t *testing.T, steps ...step) performance {
	t.Helper()
	if _, err := exec.LookPath("node"); err != nil {
		t.Skip("there is no node to run the plugin")
	}

	p := scratch.New(t)
	p.Write("log", "")
	p.Write("sub/a.txt", "")
	p.Write(".harness/gate", `{ printf '%s ' "$2"; cat; echo; } >>log`+"\n"+s.launcher+"\nexit\n"+echoingTwin)
	p.Write("client.cjs", scratch.In(t, "testdata").Read("client.js"))

	target := host.Target{Host: Host(), Site: project.Shared.At(p.Root)}
	plugin := strings.NewReplacer(s.edit...).Replace(string(pluginText(target, event.Kinds, s.whenMissing)))
	result, err := process.Job{
		Args: append([]string{"node", "client.cjs"}, s.args...), Dir: p.Root, Timeout: time.Minute,
		Input: jsonedit.Marshal(map[string]any{"plugin": plugin, "steps": steps}),
	}.Run()
	if err != nil || result.Failure != "" {
		t.Fatalf("%v %s: %s", err, result.Failure, result.Output)
	}

	shown := performance{Result: gjson.ParseBytes(result.Answer), stderr: string(result.Output)}
	for line := range strings.Lines(p.Read("log")) {
		name, input, _ := strings.Cut(strings.ReplaceAll(line, "/home/dev/project", p.Root), " ")
		kind, _ := target.KindOf(name)
		fields, err := jsonedit.Fields([]byte(input))
		if err != nil {
			t.Fatal(err)
		}

		ev, err := target.Read(kind, fields)
		if err != nil {
			t.Fatal(err)
		}
		shown.events = append(shown.events, ev)
	}
	return shown
}

// answering returns a launcher that gives an answer to one kind of event.
func answering(kind event.Kind, answer event.Answer) string {
	return `[ "$2" != ` + dialect.EventName(kind) + " ] || cat <<'EOF'\n" + string(encode(kind, answer)) + "EOF\n"
}

func (p performance) kinds() string {
	var kinds []string
	for _, ev := range p.events {
		if ev.Kind != "" {
			kinds = append(kinds, string(ev.Kind))
		}
	}
	return strings.Join(kinds, " ")
}

func (p performance) last() event.Event { return p.events[len(p.events)-1] }

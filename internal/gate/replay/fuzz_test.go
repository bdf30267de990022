package replay_test

import (
	"os"
	"testing"
	"time"

	"github.com/harness/harness/internal/gate/policy"
	"github.com/harness/harness/internal/gate/replay"
	"github.com/harness/harness/internal/host/transcripttest"
	"github.com/harness/harness/internal/lib/fspath"
	"github.com/harness/harness/internal/scratch"
	"github.com/harness/harness/manifest"
)

func TestMain(m *testing.M) { os.Exit(scratch.Main(m)) }

// FuzzTranscripts puts any bytes after sound calls, in the transcript of each host. Those must still be judged.
func FuzzTranscripts(f *testing.F) {
	m, err := manifest.Parse("harness.yaml", []byte("version: 1\ngates: [{name: infra, kind: command, commands: [terraform]}]"))
	if err != nil {
		f.Fatal(err)
	}
	p, home := scratch.New(f), scratch.In(f, os.Getenv("HOME"))
	sound := map[string]string{}
	for _, host := range transcripttest.Hosts {
		calls := append(transcripttest.Lines("terraform apply"), transcripttest.Call{Path: p.Path("a"), Text: "b"})
		name := transcripttest.Session{Host: host, ID: "one", Dir: p.Root, Start: time.Now(), Calls: calls}.SaveIn(home)
		sound[name] = home.Read(name)
		f.Add(sound[name])
	}
	f.Add(`{"type":"event_msg","payload":{"type":"item_completed","item":{"type":"FileChange","changes":{"a":{}}}}}`)
	f.Add(`{"type":"assistant","message":{"content":[{"type":"tool_use","name":"Bash","input":7}]}}`)
	f.Fuzz(func(t *testing.T, text string) {
		for name, start := range sound {
			scratch.In(t, home.Root).Write(name, start+text)
		}
		result := replay.Run(replay.Request{Roots: []fspath.Path{fspath.Of(p.Root)}, Policy: policy.Of(m), Progress: func(int, int) {}})
		// A later record may stand for an earlier one on the host that writes a message again.
		if len(result.Decisions) < len(sound)-1 {
			t.Errorf("only %d decisions are left", len(result.Decisions))
		}
	})
}

package gate_test

import (
	"fmt"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/harness/harness/internal/scratch"
)

func crew(t *testing.T, keys string) scratch.Project {
	t.Helper()
	p := scratch.New(t)
	apply(t, p, "gates: [{name: crew, kind: subagents, "+keys+"}]")
	return p
}

func launchCall(id, kind string) object {
	return object{"tool_name": "Agent", "tool_use_id": "call-" + id, "tool_input": object{"subagent_type": kind}}
}

// launch requests a coder and, if no rule objects, starts it in the background.
func launch(t *testing.T, p scratch.Project, id, wantRule string) {
	t.Helper()
	got := ruleOf(send(p, "PreToolUse", launchCall(id, "coder")))
	if got != wantRule {
		t.Errorf("launching %s: got rule %q, want %q", id, got, wantRule)
	}
	if got == "" {
		send(p, "SubagentStart", object{"agent_id": id, "agent_type": "coder"})
		send(p, "PostToolUse", merged(launchCall(id, "coder"), object{"tool_response": object{"status": "async_launched", "agentId": id}}))
	}
}

func TestSubagentTypesAndModels(t *testing.T) {
	t.Parallel()
	p := crew(t, "types: [coder], models: [haiku]")
	for want, inputs := range map[string][]object{
		"":            {{"subagent_type": "coder"}, {"subagent_type": "coder", "model": "claude-haiku-4-5"}},
		"crew/types":  {{"subagent_type": "qa"}, {}},
		"crew/models": {{"subagent_type": "coder", "model": "opus"}},
	} {
		for _, input := range inputs {
			if got := ruleOf(request(p, "Agent", input, nil)); got != want {
				t.Errorf("%v: got rule %q, want %q", input, got, want)
			}
		}
	}
}

func TestParallelRequestsShareNoSlot(t *testing.T) {
	t.Parallel()
	for _, limit := range []string{"max_concurrent: 5", "max_total: 5"} {
		p := crew(t, limit)
		var admitted atomic.Int32
		var requests sync.WaitGroup
		for i := range 20 {
			requests.Go(func() {
				if !send(p, "PreToolUse", launchCall(fmt.Sprint(i), "coder")).Exists() {
					admitted.Add(1)
				}
			})
		}
		if requests.Wait(); admitted.Load() != 5 {
			t.Errorf("%s admitted %d", limit, admitted.Load())
		}
	}
}

func TestAFinishedAgentFreesItsSlotButNotTheTotal(t *testing.T) {
	t.Parallel()
	p := crew(t, "max_concurrent: 1, max_total: 3")
	launch(t, p, "a", "")
	send(p, "SubagentStop", object{"agent_id": "compaction", "agent_type": ""})
	launch(t, p, "b", "crew/max-concurrent")
	send(p, "SubagentStop", object{"agent_id": "a", "agent_type": "coder"})
	launch(t, p, "b", "")
	send(p, "SessionStart", object{"source": "compact"})
	launch(t, p, "c", "crew/max-concurrent")
	send(p, "SessionStart", object{"source": "resume"})
	launch(t, p, "c", "")
	send(p, "SubagentStop", object{"agent_id": "c", "agent_type": "coder"})
	launch(t, p, "d", "crew/max-total")
	if answer := send(p, "PreToolUse", merged(launchCall("d", "coder"), object{"session_id": "two"})); answer.Exists() {
		t.Errorf("another session: %s", answer)
	}
}

func TestALaunchThatNeverHappenedFreesBoth(t *testing.T) {
	t.Parallel()
	p := crew(t, "max_concurrent: 1, max_total: 2}, {name: other, kind: subagents, types: [coder]")
	synctest.Test(t, func(t *testing.T) {
		if got := ruleOf(send(p, "PreToolUse", launchCall("refused", "qa"))); got != "other/types" {
			t.Errorf("got rule %q", got)
		}
		send(p, "PreToolUse", launchCall("failed", "coder"))
		send(p, "PostToolUseFailure", launchCall("failed", "coder"))
		send(p, "PreToolUse", launchCall("lost", "coder"))
		time.Sleep(59 * time.Second)
		launch(t, p, "a", "crew/max-concurrent")
		time.Sleep(time.Second)
		launch(t, p, "a", "")
		time.Sleep(time.Hour)
		launch(t, p, "b", "crew/max-concurrent")
	})
}

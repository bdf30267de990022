package verify

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/harness/harness/install"
	"github.com/harness/harness/internal/event"
	"github.com/harness/harness/internal/finding"
	"github.com/harness/harness/internal/gate"
	"github.com/harness/harness/internal/host"
	"github.com/harness/harness/internal/project"
)

// probe runs each of the gate's entries as its host would. It runs only an entry
// and a launcher that are what this release renders, since any other is a clone's code.
func (c checkup) probe() finding.List {
	if c.planned(project.Launcher) != nil || c.reported(finding.SnapshotUnreadable, project.Snapshot) {
		return nil
	}
	for _, h := range host.Listed(c.manifest) {
		for _, kind := range gate.Events(c.manifest) {
			entry := h.GateEntry(kind)
			if slices.ContainsFunc(c.plan.Changes, func(change install.Change) bool {
				return change.File == h.File() && change.Event == entry.Event && change.Hook == ""
			}) {
				continue
			}
			if faults := c.run(h, kind); len(faults) > 0 {
				return finding.List{finding.GateProbeFailed.In(h.File(), strings.Join(faults, "; "), runApply+" with the latest release")}
			}
		}
	}
	return nil
}

func (c checkup) run(h host.Host, kind event.Kind) []string {
	ctx, cancel := context.WithTimeout(context.Background(), askTimeout)
	defer cancel()
	env, input := h.Probe(kind, c.root)
	var stderr bytes.Buffer
	hook := exec.CommandContext(ctx, "/bin/sh", "-c", gjson.GetBytes(h.GateEntry(kind).Handler, "command").Str)
	hook.Dir, hook.Stdin, hook.Stderr, hook.WaitDelay = c.root, bytes.NewReader(input), &stderr, time.Second
	hook.Env = append(hook.Environ(), env...)
	out, err := hook.Output()
	var health event.Health
	if err == nil && json.Unmarshal(out, &health) == nil && health.Version != "" {
		return health.Faults
	}
	said := cmp.Or(strings.TrimSpace(stderr.String()), strings.TrimSpace(string(out)), "nothing")
	return []string{fmt.Sprintf("the gate didn't answer a %s probe: it exited with status %d and printed %.200s", h.EventName(kind), hook.ProcessState.ExitCode(), said)}
}

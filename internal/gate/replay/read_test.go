package replay_test

import (
	"testing"
	"time"

	"github.com/harness/harness/internal/gate/policy"
	"github.com/harness/harness/internal/gate/replay"
	"github.com/harness/harness/internal/host/transcripttest"
	"github.com/harness/harness/internal/lib/fspath"
	"github.com/harness/harness/internal/scratch"
	"github.com/harness/harness/manifest"
)

// These calls have the same id and time, so only the file tells two writes apart.
func TestWritesWithOneIDAreCopiesOnlyForOneFile(t *testing.T) {
	home, root := scratch.In(t, t.TempDir()), fspath.Resolve(t.TempDir())
	t.Setenv("HOME", home.Root)
	start := time.Now().Add(-time.Hour)
	for id, name := range map[string]string{"first": "a", "fork": "a", "other": "b"} {
		transcripttest.Session{
			Host:  manifest.Claude,
			ID:    id,
			Dir:   string(root),
			Start: start,
			Calls: []transcripttest.Call{{Path: string(root.Join(name)), Text: "text"}},
		}.SaveIn(home)
	}
	result := replay.Run(replay.Request{Roots: []fspath.Path{root}, Policy: &policy.Policy{}, Progress: func(int, int) {}})
	if result.Calls != 2 {
		t.Errorf("%d calls were judged, want 2", result.Calls)
	}
}

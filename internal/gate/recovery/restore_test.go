package recovery_test

import (
	"os"
	"testing"
	"time"

	"github.com/harness/harness/internal/gate/recovery"
	"github.com/harness/harness/internal/lib/fspath"
	"github.com/harness/harness/internal/repo/git"
	"github.com/harness/harness/internal/scratch"
	"github.com/harness/harness/internal/store/points"
	"github.com/harness/harness/internal/store/state"
)

func TestMain(m *testing.M) { os.Exit(scratch.Main(m)) }

// saveNotes saves a project's file notes in a point, and returns the point's start.
func saveNotes(t *testing.T, saver recovery.Saver, p scratch.Project, id points.ID, now time.Time) points.Start {
	t.Helper()
	start := points.Start{Time: now, Expires: now.Add(time.Hour), Root: fspath.Of(p.Root)}
	request := recovery.Request{ID: id, Start: start, Named: []fspath.Path{fspath.Of(p.Path("notes"))}}
	if _, err := saver.Save(request); err != nil {
		t.Fatal(err)
	}
	return start
}

func TestARestoreWritesOverNothingThatItHasNotSaved(t *testing.T) {
	for _, c := range []struct {
		name string
		// limit is the store's during the restore. meanwhile, if set, is written between the plan and the restore.
		limit     int64
		meanwhile string
		want      string
		obstacle  string
	}{
		{name: "room to save", limit: 1 << 20, want: "saved"},
		{name: "no room", limit: 1, want: "later", obstacle: "what is there now couldn't be saved first"},
		{name: "a late edit", limit: 1 << 20, meanwhile: "latest", want: "latest", obstacle: recovery.ChangedSince},
	} {
		t.Run(c.name, func(t *testing.T) {
			p := scratch.In(t, string(fspath.Resolve(t.TempDir())))
			now := time.Now()
			saver := recovery.Saver{State: state.Folder(t.TempDir()), Git: git.NewClient(git.Real{}), Limit: 1 << 20}
			p.Write("notes", "saved")
			start := saveNotes(t, saver, p, "first", now)

			p.Write("notes", "later")
			finder := recovery.NewFinder(saver.State, saver.Git, fspath.Of(p.Root), now)
			found, err := finder.Find("first")
			if err != nil {
				t.Fatal(err)
			}
			plan, err := finder.PlanRestore(found, recovery.ChoiceIn(fspath.Of(p.Root), []string{"notes"}, nil))
			if err != nil || !plan.HasWork() {
				t.Fatalf("planned %+v: %v", plan, err)
			}

			if c.meanwhile != "" {
				p.Write("notes", c.meanwhile)
			}
			saver.Limit = c.limit
			if _, err := saver.Restore(plan, recovery.Request{ID: "second", Start: start}); err != nil {
				t.Fatal(err)
			}
			if got, obstacle := p.Read("notes"), plan.Files[0].Obstacle; got != c.want || obstacle != c.obstacle {
				t.Errorf("the file has %q, and the obstacle is %q", got, obstacle)
			}
		})
	}
}

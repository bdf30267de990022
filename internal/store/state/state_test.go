package state_test

import (
	"errors"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/harness/harness/internal/host/event"
	"github.com/harness/harness/internal/lib/fspath"
	"github.com/harness/harness/internal/scratch"
	"github.com/harness/harness/internal/store/state"
)

func TestMain(m *testing.M) { os.Exit(scratch.Main(m)) }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestDirIgnoresRelativeVariables(t *testing.T) {
	for _, c := range []struct{ xdg, home, want string }{
		{"/xdg", "/home/a", "/xdg/harness"},
		{"", "/home/a", "/home/a/.local/state/harness"},
		{"relative", "/home/a", "/home/a/.local/state/harness"},
		{"", "relative", ""},
		{"", "", ""},
	} {
		t.Setenv("XDG_STATE_HOME", c.xdg)
		t.Setenv("HOME", c.home)
		if got := state.Dir(); got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}

func TestASessionIDMustBeSafeAsAFileName(t *testing.T) {
	for id, isSafe := range map[string]bool{
		"0b1c-D_e.f": true, "": false, "..": false, ".hidden": false, "a/../b": false, "a b": false,
		strings.Repeat("a", 128): true, strings.Repeat("a", 129): false,
	} {
		if got := state.Folder("/project").Session(id); (got != "") != isSafe {
			t.Errorf("%q gives the folder %q", id, got)
		}
	}
}

func TestTheEmptyFolderReadsAsEmptyAndRefusesWrites(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.WriteFile("file", []byte("of the working directory"), 0o600))
	var none state.Folder

	if content, err := none.Read("file"); content != nil || err != nil || none.Has("file") {
		t.Errorf("got %q and %v", content, err)
	}
	for _, err := range []error{none.Save("new", nil), none.Mark("new"), none.Sub("below").Create()} {
		if !errors.Is(err, state.ErrNoHome) {
			t.Errorf("a write gave %v", err)
		}
	}

	must(t, none.Remove("file"))
	if _, err := os.Stat("file"); err != nil {
		t.Error(err)
	}
}

func TestLoadGivesNoPartOfADamagedFile(t *testing.T) {
	folder := state.Folder(t.TempDir())
	must(t, folder.Save("numbers", []byte(`[1, "two"]`)))

	if got, err := state.Load[[]int](folder, "numbers"); got != nil || err == nil {
		t.Errorf("a damaged file gives %v and %v", got, err)
	}
	if got, err := state.Load[[]int](folder, "absent"); got != nil || err != nil {
		t.Errorf("an absent file gives %v and %v", got, err)
	}
}

func TestALockIsHeldUntilItIsReleased(t *testing.T) {
	folder := state.Folder(t.TempDir())
	unlock, err := folder.Lock("name", time.Minute)
	must(t, err)

	if _, err := folder.Lock("name", time.Millisecond); !errors.Is(err, state.ErrLocked) {
		t.Errorf("a second lock gave %v", err)
	}

	unlock()
	unlock, err = folder.Lock("name", time.Minute)
	must(t, err)
	unlock()
}

func TestPauses(t *testing.T) {
	for _, c := range []struct {
		paused, asked event.Rule
		after         time.Duration
		want          bool
	}{
		{"crew", "crew", 59 * time.Minute, true},
		{"crew", "crew", time.Hour, false},
		{"crew", "crew/types", 0, true},
		{"crew", "crews", 0, false},
		{"crew/types", "crew/max-total", 0, false},
		{state.AllRules, "crew/types", 0, true},
	} {
		folder, now := state.Folder(t.TempDir()), time.Now()
		must(t, folder.ChangePauses(now, func(pauses state.Pauses) { pauses[c.paused] = now.Add(time.Hour) }))

		pauses, err := folder.Pauses(now.Add(c.after))
		if got := pauses.Cover(c.asked); got != c.want || err != nil {
			t.Errorf("%+v: got %t and %v", c, got, err)
		}
	}
}

func TestTidyRemovesASessionAfterThirtyDays(t *testing.T) {
	home, root := state.Folder(t.TempDir()), fspath.Of(t.TempDir())
	project := home.Project(root)
	project.StartSession("one")

	for _, c := range []struct{ days, kept int }{{29, 1}, {31, 0}} {
		home.Tidy(root, time.Now().AddDate(0, 0, c.days))
		if sessions, err := project.Sessions(); len(sessions) != c.kept || err != nil {
			t.Errorf("after %d days, got %v and %v", c.days, sessions, err)
		}
	}
}

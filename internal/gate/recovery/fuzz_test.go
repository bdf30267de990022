package recovery_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/harness/harness/internal/gate/recovery"
	"github.com/harness/harness/internal/lib/fspath"
	"github.com/harness/harness/internal/repo/git"
	"github.com/harness/harness/internal/scratch"
	"github.com/harness/harness/internal/store/points"
	"github.com/harness/harness/internal/store/state"
)

// FuzzStore puts any record, any list and any ledger into a store, beside a sound point. Reading the store and saving
// into it must not panic, and the sound point must still bring its file back.
func FuzzStore(f *testing.F) {
	const (
		start = `{"start":{"version":1,"time":"2026-01-01T00:00:00Z","expires":"2999-01-01T00:00:00Z","root":"@ROOT@"}}` + "\n"
		part  = `{"part":{"list":"@LIST@","count":1}}` + "\n"
		file  = `{"path":"@ROOT@/other","kind":"staged","mode":420,"size":4,"content":"@WORK@"}`
	)
	f.Add(start+part+`{"saved":{"lacks":[{"cause":"damaged","count":2}]}}`, "["+file+"]", `{"used":0,"sweep_at":1}`)
	f.Add(start+`{"end":{"outcome":"@LIST@","lost":true,"told":true}}`, `{"files":[`+file+`],"refs":[{"git_dir":"@ROOT@"}]}`, "")
	f.Add(start+`{"tree":{"top":"@ROOT@","git_dir":"@ROOT@/.git","tips":"@LIST@"}}`, "{}", `{"used":99999999}`)
	f.Add(part[:20], "\x00", "null")
	f.Fuzz(func(t *testing.T, record, list, ledger string) {
		project, home := scratch.New(t), scratch.New(t)
		saver := recovery.Saver{State: state.Folder(home.Root), Git: git.NewClient(git.Real{}), Limit: 1 << 20}
		finder := recovery.NewFinder(saver.State, git.NewClient(git.Real{}), fspath.Of(project.Root), time.Now())
		project.Write("notes", "work")
		saveNotes(t, saver, project, "sound", finder.Now)

		spell := strings.NewReplacer("@ROOT@", project.Root, "@WORK@", string(points.ObjectOf([]byte("work")))).Replace
		listName := string(points.ObjectOf([]byte(spell(list))))
		folder := scratch.In(t, string(saver.Store().Folder()))
		folder.Write("objects/"+listName, spell(list))
		folder.Write(filepath.Join("points", state.Key(project.Root), "odd"),
			strings.ReplaceAll(spell(record), "@LIST@", listName))
		folder.Write("ledger", ledger)
		readOddPoint(t, finder)

		project.Write("notes", "later work")
		saveNotes(t, saver, project, "later", finder.Now)
		found, err := finder.Find("sound")
		if err != nil {
			t.Fatal(err)
		}
		steps, err := finder.PlanFiles(found, recovery.ChoiceIn(fspath.Of(project.Root), []string{"notes"}, nil))
		if err != nil || len(steps) != 1 {
			t.Fatalf("the sound point gives %v, %v", steps, err)
		}
		if _, saved, err := finder.Sides(steps[0]); err != nil || string(saved) != "work" {
			t.Errorf("the sound point holds %q, %v", saved, err)
		}
	})
}

// readOddPoint does all that `harness restore --dry-run` does with the point. Its errors are as good as its results.
func readOddPoint(t *testing.T, finder recovery.Finder) {
	t.Helper()
	point, err := finder.Store.Find(finder.Root, "odd")
	if point == nil {
		t.Fatalf("the point isn't found: %v", err)
	}
	if namesOutside(finder, point) {
		return
	}
	found, err := finder.Find("odd")
	if err != nil {
		t.Fatal(err)
	}
	finder.StatusOf(found)
	for _, lack := range finder.Lacks()(found) {
		_ = lack.String()
	}
	for _, paths := range [][]string{nil, {"."}} {
		_, _ = finder.PlanRestore(found, recovery.ChoiceIn(finder.Root, paths, nil))
	}
}

// namesOutside reports whether comparing a point with the present would look at this machine's own files.
func namesOutside(finder recovery.Finder, point *points.Point) bool {
	var paths []fspath.Path
	files, _ := finder.Store.Files(point)
	for _, file := range files {
		paths = append(paths, file.Path)
	}
	for _, tree := range point.Trees {
		paths = append(paths, tree.Top, tree.GitDir)
	}
	for _, move := range point.Moves {
		paths = append(paths, move.To)
	}
	if point.End != nil {
		outcome, _ := finder.Store.Outcome(point)
		for _, file := range append(outcome.Files, outcome.Unsaved...) {
			paths = append(paths, file.Path)
		}
		for _, ref := range outcome.Refs {
			paths = append(paths, ref.GitDir)
		}
	}
	return slices.ContainsFunc(paths, func(path fspath.Path) bool {
		return !finder.Root.Holds(path)
	})
}

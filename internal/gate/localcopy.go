package gate

import (
	"os"
	"slices"

	"github.com/harness/harness/internal/host/event"
	"github.com/harness/harness/internal/host/hosts"
	"github.com/harness/harness/internal/lib/disk"
	"github.com/harness/harness/internal/project"
	"github.com/harness/harness/internal/repo/git"
)

// keepLocalCopy puts back the local settings that an apply created, once `git clean -x` or its like has taken them.
// Without that file, the host would run no gate in a subfolder or on a branch without harness.
func keepLocalCopy(site project.Site, ev *event.Event, client *git.Client) error {
	mayHaveGone := ev.Kind == event.SessionStart || ev.Kind == event.Prompt || ev.Kind.IsEnd()
	if !mayHaveGone || ev.Probe || site.Scope != project.Shared || site.Has(hosts.Default().Wiring.Layout().Local) {
		return nil
	}

	path, content, err := project.GeneratedLocalSettings(site.Dir())
	if content == nil || disk.Exists(path) {
		return err
	}
	top, inGit := git.CheckoutAt(path.Dir())
	if !inGit || !disk.Exists(path.Dir().Dir()) {
		return nil
	}

	// git can't apply a stash while one of its untracked files is there.
	stashed, err := client.At(top).StashedFiles()
	if err != nil || slices.Contains(stashed, top.Shown(path)) {
		return err
	}
	if err = os.MkdirAll(string(path.Dir()), 0o777); err != nil {
		return err
	}
	return disk.Write(string(path), content, 0o644)
}

package gate

import (
	"os"
	"slices"

	"github.com/harness/harness/internal/host"
	"github.com/harness/harness/internal/host/event"
	"github.com/harness/harness/internal/host/hosts"
	"github.com/harness/harness/internal/lib/disk"
	"github.com/harness/harness/internal/lib/fspath"
	"github.com/harness/harness/internal/project"
	"github.com/harness/harness/internal/repo/git"
)

// This file watches this machine's copy of the gate's entries. Without it, the host would run no gate in a subfolder or
// on a branch without harness.

// localCopyLoss is the copy's absence at one event. The zero value is none.
type localCopyLoss struct {
	// fault is for the user, unless content can be put back at path.
	fault   string
	path    fspath.Path
	content string
}

// checkLocalCopy looks for the copy wherever a call or the person may have taken it.
func checkLocalCopy(site project.Site, ev *event.Event, client *git.Client) localCopyLoss {
	mayHaveGone := ev.Kind == event.SessionStart || ev.Kind == event.Prompt || ev.Kind.IsEnd()
	if !mayHaveGone || site.Scope != project.Shared {
		return localCopyLoss{}
	}
	if host.HasCurrentGateEntryAt(site.Path(hosts.Default().Layout().Local)) {
		return localCopyLoss{}
	}

	path, kept := project.LocalSettingsOf(site.Dir())
	top, inGit := git.CheckoutAt(path.Dir())
	if path == "" || !inGit || host.HasCurrentGateEntryAt(path) {
		return localCopyLoss{}
	}

	if kept.Generated != "" && !disk.Exists(path) && disk.Exists(path.Dir().Dir()) {
		// git can't apply a stash while one of its untracked files is there. The turn may yet do that.
		stashed, err := client.At(top).StashedFiles()
		if err == nil && !slices.Contains(stashed, top.Shown(path)) {
			return localCopyLoss{path: path, content: kept.Generated}
		}
		if err == nil && ev.Kind.IsEnd() && site.Has(site.Launcher()) {
			return localCopyLoss{}
		}
	}
	return localCopyLoss{fault: kept.Name + " has lost the gate's entries, so " + host.WithoutLocalCopy}
}

// putBack writes the file that an apply had created, once `git clean -x` or its like has taken it.
func (l localCopyLoss) putBack() error {
	if l.path == "" {
		return nil
	}
	if err := os.MkdirAll(string(l.path.Dir()), 0o777); err != nil {
		return err
	}
	return disk.Write(string(l.path), []byte(l.content), 0o644)
}

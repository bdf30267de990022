package project

import (
	"errors"
	"slices"

	"github.com/harness/harness/internal/lib/disk"
	"github.com/harness/harness/internal/lib/fspath"
	"github.com/harness/harness/internal/lib/jsonedit"
	"github.com/harness/harness/internal/store/state"
)

// This file keeps what this machine knows of a project across all branches and work trees of its repository. A checkout
// may lack harness's files, as a branch from before harness does, while a host still starts the gate.

// The files in a repository's state. It also has a lastApplyFile and a lastSessionFile.
const (
	// uninstalledFile is also in the state of the checkout where the uninstall ran. There it outlasts a session in
	// another work tree that is still wired.
	uninstalledFile = "uninstalled"
	// localSettingsFile is a [LocalSettings].
	localSettingsFile = "local-settings.json"
)

// RepositoryStore returns the state that the site shares with its counterparts in the repository's other work trees.
func (s Site) RepositoryStore() state.Folder {
	return state.Project(state.MainRoot(s.Dir())).Sub("repository")
}

// KeepForRepository stores the snapshot that an apply has left, for [Site.Remembered].
func (s Site) KeepForRepository(content []byte) error {
	return s.keepForRepository(lastApplyFile, content)
}

// keepForRepository stores a snapshot that is in force, which ends the effect of an uninstall.
func (s Site) keepForRepository(name string, content []byte) error {
	if s.Scope != Shared {
		return nil
	}
	return errors.Join(s.RepositoryStore().Save(name, content), s.SetUninstalled(false))
}

// SetUninstalled records that harness was taken out of the project, or put back. The remembered snapshots are kept, for
// an undo.
func (s Site) SetUninstalled(uninstalled bool) error {
	own, shared := s.Store(), s.RepositoryStore()
	switch {
	case s.Scope != Shared:
		return nil
	case uninstalled:
		return errors.Join(own.Mark(uninstalledFile), shared.Mark(uninstalledFile))
	}
	return errors.Join(own.Remove(uninstalledFile), shared.Remove(uninstalledFile))
}

// WasUninstalled reports whether a checkout without a snapshot lacks it on purpose.
func (s Site) WasUninstalled() bool {
	return s.Scope == Shared && (s.Store().Has(uninstalledFile) || s.RepositoryStore().Has(uninstalledFile))
}

// Remembered returns the snapshots for a checkout that has none: that of the last apply in any work tree of the
// repository, and then that of the last session. After an uninstall there are none.
func (s Site) Remembered() []SnapshotCopy {
	if s.Scope != Shared {
		return nil
	}

	store := s.RepositoryStore()
	applied, appliedErr := store.Read(lastApplyFile)
	session, sessionErr := store.Read(lastSessionFile)
	copies := slices.DeleteFunc([]SnapshotCopy{{LastApply, applied, appliedErr}, {LastSession, session, sessionErr}},
		func(copied SnapshotCopy) bool { return copied.Content == nil })
	if len(copies) == 0 || s.WasUninstalled() {
		return nil
	}
	return copies
}

// IsOnlyRemembered reports whether the checkout has neither snapshot nor launcher, and goes by [Site.Remembered].
func (s Site) IsOnlyRemembered() bool {
	return !s.Has(s.Snapshot()) && !s.Has(s.Launcher()) && len(s.Remembered()) > 0
}

// LocalSettings is the main checkout's .claude/settings.local.json, as the last apply left it with the gate's entries.
type LocalSettings struct {
	// Name is the file's name from the project's root in the main checkout. It is empty if the file has no such entries.
	Name string `json:"name"`
	// Generated is its content, if harness created the file and it held nothing else.
	Generated string `json:"generated,omitempty"`
}

// KeepLocalSettings stores what [LocalSettingsOf] returns.
func (s Site) KeepLocalSettings(settings LocalSettings) error {
	if settings.Name == "" {
		return s.RepositoryStore().Remove(localSettingsFile)
	}
	return s.RepositoryStore().Save(localSettingsFile, jsonedit.Marshal(settings))
}

// LocalSettingsOf returns the local settings and their path, given the project's root in any work tree. The path is
// empty if there are none, or if their record can't be read.
func LocalSettingsOf(root fspath.Path) (fspath.Path, LocalSettings) {
	kept, _ := state.Load[LocalSettings](Shared.At(string(root)).RepositoryStore(), localSettingsFile)
	if kept.Name == "" {
		return "", kept
	}
	return state.MainRoot(root).Join(kept.Name), kept
}

// GeneratedLocalSettings returns the path of the local settings while they are just as harness created them, or "".
func GeneratedLocalSettings(root fspath.Path) fspath.Path {
	path, kept := LocalSettingsOf(root)
	if kept.Generated == "" {
		return ""
	}
	if content, _ := disk.Read(path, int64(len(kept.Generated))); string(content) != kept.Generated {
		return ""
	}
	return path
}

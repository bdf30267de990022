package host

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/harness/harness/internal/host/event"
	"github.com/harness/harness/internal/lib/disk"
	"github.com/harness/harness/internal/store/project"
	"github.com/harness/harness/manifest"
)

// Target is one settings file of a host, as a site wires it.
type Target struct {
	Host
	Site project.Site
	// Dir is the start folder that holds the file. It is empty for the site's own.
	Dir string
	// Sibling names the file, if it is another in a folder that the host loads whole.
	Sibling string
	// Profile is the folder of a user file that a snapshot records. Without it, the environment names the folder.
	Profile string
}

// Targets returns the files that a manifest wires. A start folder with a manifest
// of its own is another project.
func Targets(tree *project.Tree, m *manifest.Manifest) []Target {
	var targets []Target
	for _, h := range Listed(m) {
		targets = append(targets, Target{Host: h, Site: tree.Site})
		for _, dir := range tree.Folders(m.StartDirs...) {
			if h.Layout().RootOnly && !tree.Has(path.Join(dir, manifest.FileName)) {
				targets = append(targets, Target{Host: h, Site: tree.Site, Dir: dir})
			}
		}
	}
	return slices.DeleteFunc(targets, func(t Target) bool { return t.File() == "" })
}

// InUse returns the hosts that have a settings file in a site or, with signs, show
// in any other way that they are used there. Without any, it returns Claude Code.
func InUse(site project.Site, signs bool) (names []manifest.Host) {
	for _, h := range All() {
		t := Target{Host: h, Site: site}
		paths := t.Loaded()
		if signs && site.Scope == project.User {
			paths = append(paths, h.Layout().Home())
		} else if signs && site.Scope == project.Shared {
			paths = append(paths, h.Layout().Signs...)
		}
		if slices.ContainsFunc(paths, site.Has) {
			names = append(names, h.Name())
		}
	}
	if len(names) == 0 {
		return []manifest.Host{manifest.Claude}
	}
	return names
}

// TargetName is a host's name, and for a start folder or a sibling a colon and its
// name. A person may have several folders for one host, so in the user scope it is
// the host's name, an at sign and the file, with ~ for the home folder.
type TargetName string

// Key returns the name under which a snapshot lists the target.
func (t Target) Key() TargetName {
	if t.Site.Scope != project.User {
		return TargetName(strings.TrimSuffix(string(t.Name())+":"+t.Dir+t.Sibling, ":"))
	}
	home, _ := os.UserHomeDir()
	file := t.Site.Path(t.File())
	if short, ok := disk.Within(home, file); ok {
		file = "~/" + short
	}
	return TargetName(string(t.Name()) + "@" + file)
}

// Below returns the start folder or the sibling that the name has, if any.
func (n TargetName) Below() (string, bool) {
	name, below, ok := strings.Cut(string(n), ":")
	return below, ok && !strings.Contains(name, "@")
}

// In returns the target that has the name in a site.
func (n TargetName) In(site project.Site) (Target, bool) {
	if site.Scope == project.User {
		return n.inProfile(site)
	}
	name, dir, _ := strings.Cut(string(n), ":")
	h, ok := Named(manifest.Host(name))
	if ok && h.Layout().WholeFolder {
		return Target{Host: h, Site: site, Sibling: dir}, !strings.Contains(dir, "/")
	}
	return Target{Host: h, Site: site, Dir: dir}, ok
}

func (n TargetName) inProfile(site project.Site) (Target, bool) {
	name, file, _ := strings.Cut(string(n), "@")
	h, ok := Named(manifest.Host(name))
	if short, inHome := strings.CutPrefix(file, "~/"); inHome {
		home, _ := os.UserHomeDir()
		file = filepath.Join(home, short)
	}
	t := Target{Host: h, Site: site, Profile: filepath.Dir(file)}
	if ok && filepath.Base(file) != filepath.Base(h.Layout().User) {
		t.Sibling = filepath.Base(file)
	}
	return t, ok && filepath.IsAbs(file)
}

// File names the file from the site's root, or by its absolute path. It is empty
// where the host has none for the scope.
func (t Target) File() string {
	layout := t.Layout()
	if t.Profile != "" {
		layout.User = filepath.Join(t.Profile, filepath.Base(layout.User))
	}
	name := map[project.Scope]string{project.Shared: path.Join(t.Dir, layout.Project), project.Local: layout.Local, project.User: layout.User}[t.Site.Scope]
	if t.Sibling != "" && name != "" {
		return path.Join(path.Dir(name), t.Sibling)
	}
	return name
}

// Siblings returns the other files that the host loads from the target's folder.
func (t Target) Siblings() (siblings []Target) {
	if !t.Layout().WholeFolder || t.File() == "" {
		return nil
	}
	entries, _ := os.ReadDir(t.Site.Path(path.Dir(t.File()))) // without the folder, there are none
	for _, entry := range entries {
		if path.Ext(entry.Name()) == ".json" && entry.Name() != path.Base(t.File()) {
			siblings = append(siblings, Target{Host: t.Host, Site: t.Site, Profile: t.Profile, Sibling: entry.Name()})
		}
	}
	return siblings
}

// Loaded returns the paths of the files that the host loads in the target's scope.
func (t Target) Loaded() (paths []string) {
	for _, each := range append(t.Siblings(), t) {
		if each.File() != "" {
			paths = append(paths, t.Site.Path(each.File()))
		}
	}
	return paths
}

// Wires reports whether a hook gets an entry in the target. It gets none where the
// host runs Claude Code's entry for it anyway, so that it runs once.
func (t Target) Wires(m *manifest.Manifest, hook manifest.Hook) bool {
	layout := t.Layout()
	borrowed := m.Lists(manifest.Claude) && hook.RunsOn(manifest.Claude) && slices.Contains(layout.Borrows, string(hook.Event)) &&
		(t.Site.Scope != project.User || layout.BorrowsUser)
	return hook.RunsOn(t.Name()) && !borrowed
}

// RunsGate reports whether the target's file sends an event to the gate.
func (t Target) RunsGate(kind event.Kind) bool {
	if t.File() == "" {
		return false
	}
	content, _ := disk.Read(t.Site.Path(t.File()), MaxSettings) // what can't be read wires nothing
	doc, ignored := t.Load(t.File(), content)
	return len(ignored) == 0 && slices.ContainsFunc(Scan(t, doc, t.EventName(kind)), func(w Wired) bool { return w.IsGate() && PlainMatcher(w.Matcher) == "" })
}

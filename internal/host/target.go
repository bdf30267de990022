package host

import (
	"fmt"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/harness/harness/internal/disk"
	"github.com/harness/harness/internal/event"
	"github.com/harness/harness/internal/project"
	"github.com/harness/harness/internal/shell"
	"github.com/harness/harness/manifest"
)

// Target is one settings file of a host, as a site wires it.
type Target struct {
	Host
	Site project.Site
	// Dir is the start folder that holds the file. It is empty for the site's own.
	Dir string
}

// Targets returns the files that a manifest wires. A start folder with a manifest
// of its own is another project.
func Targets(tree *project.Tree, m *manifest.Manifest) []Target {
	var targets []Target
	for _, h := range Listed(m) {
		targets = append(targets, Target{Host: h, Site: tree.Site})
		for _, dir := range tree.Folders(m.StartDirs...) {
			if h.Layout().RootOnly && !tree.Has(path.Join(dir, manifest.FileName)) {
				targets = append(targets, Target{h, tree.Site, dir})
			}
		}
	}
	return slices.DeleteFunc(targets, func(t Target) bool { return t.File() == "" })
}

// InUse returns the hosts that have a settings file in a site, or else Claude Code.
func InUse(site project.Site) (names []manifest.Host) {
	for _, h := range All() {
		if slices.ContainsFunc(Target{Host: h, Site: site}.Loaded(), disk.Exists) {
			names = append(names, h.Name())
		}
	}
	if len(names) == 0 {
		return []manifest.Host{manifest.Claude}
	}
	return names
}

// TargetName is a host's name, and for a start folder a colon and its path.
type TargetName string

// Key returns the name under which a snapshot lists the target.
func (t Target) Key() TargetName {
	return TargetName(strings.TrimSuffix(string(t.Name())+":"+t.Dir, ":"))
}

// In returns the target that has the name in a site.
func (n TargetName) In(site project.Site) (Target, bool) {
	name, dir, _ := strings.Cut(string(n), ":")
	h, ok := Named(manifest.Host(name))
	return Target{h, site, dir}, ok
}

// File names the file from the site's root, or by its absolute path. It is empty
// where the host has none for the scope.
func (t Target) File() string {
	switch layout := t.Layout(); t.Site.Scope {
	case project.User:
		return layout.User
	case project.Local:
		return layout.Local
	default:
		return path.Join(t.Dir, layout.Project)
	}
}

// Loaded returns the paths of the files that the host loads in the target's scope.
func (t Target) Loaded() []string {
	if t.File() == "" {
		return nil
	}
	return []string{t.Site.Path(t.File())}
}

// root spells the project's root for a hook, without quotes.
func (t Target) root() string {
	text := "${" + t.Layout().Variable + "}"
	if t.Dir != "" {
		text += strings.Repeat("/..", strings.Count(t.Dir, "/")+1)
	}
	return text
}

// home spells a path of the person's own for a shell, so that it also holds on another of their machines.
func (t Target) home(name string) string {
	home, _ := os.UserHomeDir()
	if rest, ok := disk.Within(disk.Resolve(home), t.Site.Path(name)); ok {
		return "~/" + string(shell.Quote([]string{rest}))
	}
	return string(shell.Quote([]string{t.Site.Path(name)}))
}

// GateEntry returns the entry that runs the gate on an event. It sources the
// launcher, so that neither a lost run bit nor a missing file ends in a status
// that the host takes for a refusal.
func (t Target) GateEntry(kind event.Kind) Entry {
	launcher, args := t.Site.Launcher(), string(t.Name())+" "+t.EventName(kind)
	enter := `cd "` + t.root() + `" && `
	switch t.Site.Scope {
	case project.User:
		launcher, args = t.home(launcher), args+" user "+t.home(".")
	case project.Local:
		// The host also loads the main checkout's local file in its subfolders and work trees.
		enter += fmt.Sprintf(`h=. && { [ -f %s ] || h=$(git rev-parse --git-common-dir 2>/dev/null)/..; } && `, launcher)
		launcher, args = `"$h"/`+launcher, args+` local "$h"`
	case project.Shared:
	}
	command := fmt.Sprintf(`%s[ -f %s ] || exit 0; set -- %s; . %[2]s`, enter, launcher, args)
	entry := t.Entry(manifest.Hook{Command: command, Timeout: manifest.Duration(GateTimeout(kind))})
	entry.Event = t.EventName(kind)
	return entry
}

// HookEntry returns the entry for one of the user's hooks. From a start folder, a
// hook runs as if the host had been started in the root.
func (t Target) HookEntry(hook manifest.Hook) Entry {
	script := string(shell.Quote([]manifest.Path{hook.Script}))
	// With args the host starts the program itself, and reads no quotes.
	_, direct := hook.HostOptions["args"]
	switch {
	case hook.Script == "":
	case t.Site.Scope == project.User && direct:
		hook.Command = t.Site.Path(string(hook.Script))
	case t.Site.Scope == project.User:
		hook.Command = t.home(string(hook.Script))
	case direct:
		hook.Command = t.root() + "/" + string(hook.Script)
	case t.Dir != "":
		hook.Command = "./" + script
	default:
		hook.Command = `"` + t.root() + `"/` + script
	}
	if t.Dir != "" && hook.Command != "" && !direct {
		hook.Command = fmt.Sprintf(`cd "%s" && export %s="$(pwd)" || exit 0; %s`, t.root(), t.Layout().Variable, hook.Command)
	}
	return t.Entry(hook)
}

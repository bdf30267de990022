package host

import (
	"fmt"
	"os"
	"strings"

	"github.com/harness/harness/internal/host/event"
	"github.com/harness/harness/internal/lib/disk"
	"github.com/harness/harness/internal/lib/shell"
	"github.com/harness/harness/internal/project"
	"github.com/harness/harness/manifest"
)

// root spells the project's root for a hook, without quotes.
func (t Target) root() string {
	text := "${" + t.Runtime().RootVariable + "}"
	if t.Dir != "" {
		text += strings.Repeat("/..", strings.Count(t.Dir, "/")+1)
	}
	return text
}

// enter spells the way to the project's root, and ends the hook if a file isn't there.
func (t Target) enter(file string) string {
	if t.Runtime().RootVariable == "" {
		return fmt.Sprintf(`until [ -f %s ]; do [ "$PWD" != / ] && cd .. || exit 0; done; `, file)
	}
	return fmt.Sprintf(`cd "%s" && [ -f %s ] || exit 0; `, t.root(), file)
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
	var enter string
	switch t.Site.Scope {
	case project.User:
		launcher = t.home(launcher)
		args += " user " + t.home(".")
		enter = t.enter(launcher)
		if t.Runtime().RootVariable == "" {
			enter = "[ -f " + launcher + " ] || exit 0; "
		}
	case project.Local:
		// The host also loads the main checkout's local file in its subfolders and work trees.
		enter = fmt.Sprintf(`cd "%s" && h=. && { [ -f %s ] || h=$(git rev-parse --git-common-dir 2>/dev/null)/..; } && [ -f "$h"/%[2]s ] || exit 0; `,
			t.root(), launcher)
		launcher = `"$h"/` + launcher
		args += ` local "$h"`
	case project.Shared:
		enter = t.enter(launcher)
	}
	entry := t.Entry(manifest.Hook{
		Command: enter + "set -- " + args + "; . " + launcher,
		Timeout: manifest.Duration(GateTimeout(kind)),
	})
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
	case t.Runtime().RootVariable == "":
		hook.Command = t.enter(t.Site.Snapshot()) + "./" + script
	default:
		hook.Command = `"` + t.root() + `"/` + script
	}
	if t.Dir != "" && hook.Command != "" && !direct {
		hook.Command = fmt.Sprintf(`%sexport %s="$(pwd)"; %s`,
			t.enter(t.Site.Snapshot()), t.Runtime().RootVariable, hook.Command)
	}
	return t.Entry(hook)
}

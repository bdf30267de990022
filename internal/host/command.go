package host

import (
	"fmt"
	"strings"

	"github.com/harness/harness/internal/cmdline/shell"
	"github.com/harness/harness/internal/host/event"
	"github.com/harness/harness/internal/lib/fspath"
	"github.com/harness/harness/internal/project"
	"github.com/harness/harness/manifest"
)

// root spells the project's root for a hook, without quotes.
func (t Target) root() string {
	text := "${" + t.Runtime.RootVariable + "}"
	if t.Dir != "" {
		text += strings.Repeat("/..", strings.Count(t.Dir, "/")+1)
	}
	return text
}

// enter spells the way to the project's root, and ends the hook if a file isn't there.
func (t Target) enter(file string) string {
	if t.Runtime.RootVariable == "" {
		return fmt.Sprintf(`until [ -f %s ]; do [ "$PWD" != / ] && cd .. || exit 0; done; `, file)
	}
	return fmt.Sprintf(`cd "%s" && [ -f %s ] || exit 0; `, t.root(), file)
}

// home spells a path of the person's own for a shell, so that it also holds on another of their machines.
func (t Target) home(name string) string {
	if rest, ok := fspath.Home().Resolved().NameOf(fspath.Of(t.Site.Path(name))); ok {
		return "~/" + string(shell.Quote([]string{rest}))
	}
	return string(shell.Quote([]string{t.Site.Path(name)}))
}

// changeToRoot spells a command that goes to the project's root, where the host has set its variable. Some shells fail
// on cd "". The entry can't use ${NAME:-.} or $PWD, since one host expands those when it loads its settings.
func (t Target) changeToRoot() string {
	return fmt.Sprintf(`{ [ -z "${%s}" ] || cd "%s"; }`, t.Runtime.RootVariable, t.root())
}

// enterShared is [Target.enter] for the launcher that a team shares.
func (t Target) enterShared(kind event.Kind, whenMissing manifest.WhenMissing) string {
	launcher, variable := t.Site.Launcher(), t.Runtime.RootVariable
	refuses := whenMissing == manifest.MissingBlock && kind.IsBeforeCall()
	if variable == "" && !refuses {
		return t.enter(launcher)
	}

	enter := fmt.Sprintf(`until [ -f %s ] || [ . -ef / ] || ! cd ..; do :; done; `, launcher)
	if variable != "" {
		enter = fmt.Sprintf(`[ "${%s}" ] && cd "%s" || %s`, variable, t.root(), enter)
	}

	if refuses {
		refusal := event.Rule("when_gate_missing").Decide(event.Block,
			"this project needs its gates, and "+launcher+" is missing.", "Ask the user to restore it.")
		answer := strings.TrimSpace(string(t.Encode(kind, event.Answer{Decision: refusal})))
		enter += fmt.Sprintf(`[ -f %s ] || echo %s; `, launcher, shell.Quote([]string{answer}))
	}
	return enter + fmt.Sprintf(`[ -f %s ] || exit 0; `, launcher)
}

// GateEntry returns the entry that runs the gate on an event. It sources the launcher, so that neither a lost run bit
// nor a missing file ends in a status that the host takes for a refusal.
func (t Target) GateEntry(kind event.Kind, whenMissing manifest.WhenMissing) Entry {
	var enter string
	switch launcher := t.Site.Launcher(); t.Site.Scope {
	case project.User:
		enter = "[ -f " + t.home(launcher) + " ] || exit 0; "
		if t.Runtime.RootVariable != "" {
			enter = t.changeToRoot() + " && " + enter
		}
	case project.Local:
		// The host also loads the main checkout's local file in its subfolders and work trees.
		const findMain = `h=. && { [ -f %[1]s ] || h=$(git rev-parse --git-common-dir 2>/dev/null)/..; }`
		enter = t.changeToRoot() + " && " + fmt.Sprintf(findMain+` && [ -f "$h"/%[1]s ] || exit 0; `, launcher)
	case project.Shared:
		enter = t.enterShared(kind, whenMissing)
	}

	entry := t.Entry(manifest.Hook{
		Command: enter + t.sourceLauncher(t.EventName(kind)),
		Timeout: manifest.Duration(GateTimeout(kind)),
	})
	entry.Event = t.EventName(kind)
	return entry
}

// sourceLauncher spells the end of a gate entry, which hands an event to the site's launcher.
func (t Target) sourceLauncher(eventName string) string {
	launcher, args := t.Site.Launcher(), string(t.Name())+" "+eventName
	switch t.Site.Scope {
	case project.User:
		launcher = t.home(launcher)
		args += " user " + t.home(".")
	case project.Local:
		launcher = `"$h"/` + launcher
		args += ` local "$h"`
	case project.Shared:
	}
	return "set -- " + args + "; . " + launcher
}

// IsGateEntry reports whether an entry hands its event to the target's own launcher, however it finds its way there.
func (t Target) IsGateEntry(e Entry) bool {
	return e.IsGate() && strings.HasSuffix(e.Command(), "; "+t.sourceLauncher(e.Event))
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
	case t.Runtime.RootVariable == "":
		hook.Command = t.enter(t.Site.Snapshot()) + "./" + script
	default:
		hook.Command = `"` + t.root() + `"/` + script
	}

	if t.Dir != "" && hook.Command != "" && !direct {
		hook.Command = fmt.Sprintf(`%sexport %s="$(pwd)"; %s`,
			t.enter(t.Site.Snapshot()), t.Runtime.RootVariable, hook.Command)
	}
	return t.Entry(hook)
}

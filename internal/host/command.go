package host

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/harness/harness/internal/cmdline/shell"
	"github.com/harness/harness/internal/host/event"
	"github.com/harness/harness/internal/lib/fspath"
	"github.com/harness/harness/internal/lib/jsonedit"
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

// RequiredArg follows the host and the event where an entry refuses a call that the gate doesn't judge. The gate then
// fails in silence if it has no policy.
const RequiredArg = "required"

// findDataHome spells the folder above the gate binary's. A host may paste a plain variable into the command unquoted.
const findDataHome = `$(printenv XDG_DATA_HOME | grep ^/ || echo ~/.local/share)`

// HasCurrentGateEntry reports whether a settings file or a snapshot has a project's gate entry as this release spells
// it. Those of 0.1 and 0.2 did nothing without the launcher.
func HasCurrentGateEntry(content []byte) bool { return bytes.Contains(content, []byte(findDataHome)) }

// enterShared spells the way to the launcher that a team shares. It is the same in every file of a host, since a host
// runs an identical command once. The search ends at the top of the checkout. Without a launcher, this machine's gate
// binary is started where the search began, or else the harness beside it.
func (t Target) enterShared(kind event.Kind, whenMissing manifest.WhenMissing) string {
	var enter string
	if variable := t.Runtime.RootVariable; variable != "" {
		enter = fmt.Sprintf(`[ -z "${%[1]s}" ] || cd "${%[1]s}"; `, variable)
	}

	launch, otherwise := fmt.Sprintf("gate %s %s", t.Name(), t.EventName(kind)), ""
	if whenMissing == manifest.MissingBlock && kind.IsBeforeCall() {
		refusal := event.Rule("when_gate_missing").Decide(event.Block,
			"this project needs its gates, and "+t.Site.Launcher()+" is missing.", "Ask the user to restore it.")
		answer := strings.TrimSpace(string(t.Encode(kind, event.Answer{Decision: refusal})))
		// Some shells' echo would turn the escapes of JSON into characters.
		launch, otherwise = launch+" "+RequiredArg, "printf %s "+string(shell.Quote([]string{answer}))+"; "
	}

	const search = `h=.; until [ -s $h/%[1]s ]; do if [ -e $h/.git ] || [ $h -ef / ] || [ ! -d $h ]; then ` +
		`g=%[2]s/harness/harness; for g in "$g"-gate "$g"; do [ -s "$g" ] && "$g" %[3]s && exit; done; ` +
		`%[4]sexit 0; fi; h=$h/..; done; cd -P $h || exit 0; `
	return enter + fmt.Sprintf(search, t.Site.Launcher(), findDataHome, launch, otherwise)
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
	if t.NameKey != "" {
		entry.Handler = jsonedit.Set(entry.Handler, t.NameKey, "harness")
	}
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

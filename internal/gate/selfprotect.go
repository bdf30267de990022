package gate

import (
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/harness/harness/internal/gate/effects/access"
	"github.com/harness/harness/internal/gate/effects/gitcmd"
	"github.com/harness/harness/internal/host/event"
	"github.com/harness/harness/internal/host/hosts"
	"github.com/harness/harness/internal/lib/disk"
	"github.com/harness/harness/internal/lib/shell"
	"github.com/harness/harness/internal/project"
	"github.com/harness/harness/internal/store/snapshot"
	"github.com/harness/harness/internal/store/state"
	"github.com/harness/harness/manifest"
)

const changesOwn = "%s would change %s, which keeps this project's gates in force."

type selfProtectGate struct{ beforeTool }

func (selfProtectGate) judge(c *call) (*objection, error) {
	accesses, err := c.accesses()
	editsManifest := false
	for _, a := range accesses {
		if a.Kind&access.Write == 0 {
			continue
		}
		if name, ok := c.ownFile(a); ok {
			return &objection{
				about:   a.By,
				what:    fmt.Sprintf(changesOwn, c.actor(a), quoted(name)),
				instead: narrowing(a, name) + "To change a hook or a gate, edit " + manifest.FileName + " and run `harness apply`; for anything else in that file, ask the user.",
			}, nil
		}
		editsManifest = editsManifest || c.isManifest(string(a.Path))
	}
	for _, run := range gitcmd.Calls(c.line) {
		for _, path := range run.Sweeps() {
			if name, ok := disk.Within(c.rootFor(path), path); ok && slices.Contains(c.ownFiles(), name) {
				return &objection{
					about: run.Command, what: fmt.Sprintf(changesOwn, quoted(run.String()), quoted(name)),
					instead: "Name only the paths that you mean, as in `git stash push -- PATH`. If harness's files aren't committed yet, commit them first.",
				}, nil
			}
		}
	}
	var question *objection
	for _, command := range c.line.Commands {
		run, ok := harnessRun(command)
		switch verb := run.verb(); {
		case !ok:
		case !verb.Known(), slices.Contains([]shell.Word{"undo", "uninstall", "approve", "pause", "gate"}, verb):
			return &objection{about: command, what: quoted(command.String()) + " is for a person to run.", instead: "Tell the user what you need, and why."}, nil
		case verb == "init":
			editsManifest = true
		case run.changesPolicy() && editsManifest:
			return &objection{
				what:    "the line edits " + manifest.FileName + " and applies it, so the user can't be shown the change.",
				instead: "Edit it first, and apply it in a call of its own.",
			}, nil
		case run.changesPolicy():
			question = &objection{atMost: event.Ask, what: quoted(command.String()) + " changes the hooks and gates that agents run under.", instead: run.pending(), about: command}
			if run.switched("update") {
				question.what += " With --update it also takes the latest of each base, whatever that holds."
			}
			if run.switched("force") {
				question.what += " With --force it also overwrites hand edits of harness's entries, which `harness diff` shows."
			}
		}
	}
	if question == nil && err == nil && c.line.UnreadMentions("harness") {
		err = errors.New("the line runs harness in a way that can't be read beforehand")
	}
	return question, err
}

// isManifest reports whether a file may be a manifest, or a base of the one in force.
func (c *call) isManifest(path string) bool {
	names := []string{project.Site{}.Manifest(), project.Site{Scope: project.Local}.Manifest()}
	for _, base := range c.resolved.Get("extends.#.path").Array() {
		names = append(names, filepath.Base(base.Str))
	}
	return slices.Contains(names, filepath.Base(path))
}

// ownFiles returns the files of a project that keep its gates in force.
func (c *call) ownFiles() []string {
	shared, local := project.Site{}, project.Site{Scope: project.Local}
	names := []string{shared.Snapshot(), shared.Launcher(), shared.Attributes(), local.Snapshot(), local.Launcher()}
	for _, h := range hosts.All() {
		names = append(names, h.Layout().Files()...)
	}
	for _, dir := range c.resolved.Get("start_dirs").Array() {
		for _, h := range hosts.All() {
			if layout := h.Layout(); layout.RootOnly {
				for _, name := range layout.Files() {
					names = append(names, dir.Str+"/"+name)
				}
			}
		}
	}
	return names
}

// ownFile returns the name of a file of harness's, or of a host's hook file, that a write reaches.
func (c *call) ownFile(a access.Access) (string, bool) {
	elsewhere := []string{state.GateBinary(), state.Dir()}
	if user := project.User.At(c.root); filepath.IsAbs(user.Root) {
		elsewhere = append(elsewhere, user.Path(user.Folder()))
	}
	for _, h := range hosts.All() {
		elsewhere = append(elsewhere, h.Layout().User)
	}
	var own fileSet
	for _, name := range c.ownFiles() {
		own.paths, elsewhere = append(own.paths, manifest.Glob("/"+name)), append(elsewhere, filepath.Join(c.root, name))
	}
	// A whole tree holds a file if it is above it, which needs no walk.
	whole := a.Tree != nil && a.Tree.Whole()
	if whole {
		a.Tree = nil
	}
	if name, ok := own.reachedBy(c, a); ok || !a.Path.Known() {
		return name, ok
	}
	target := disk.Resolve(string(a.Path))
	for _, path := range slices.DeleteFunc(elsewhere, func(path string) bool { return path == "" }) {
		resolved := disk.Resolve(path)
		_, within := disk.Within(resolved, target)
		if _, above := disk.Within(target, resolved); within || above && whole && disk.Exists(path) {
			return c.shown(path), true
		}
	}
	return "", false
}

// harnessCall is one run of harness itself.
type harnessCall struct {
	shell.Args
	dir shell.Word
}

// harnessRun reads a command as a run of harness that does more than print help.
func harnessRun(command *shell.Command) (harnessCall, bool) {
	if script := command.Script(); script != nil {
		command = script
	}
	if strings.HasSuffix(string(command.Args[0].In(command.Dir)), "/"+project.Site{}.Launcher()) {
		return harnessCall{Args: shell.Args{Operands: []shell.Word{"gate"}}}, true
	}
	if program := command.Program(); program != "harness" && program != "harness-gate" {
		return harnessCall{}, false
	}
	run := harnessCall{shell.Grammar("C|directory= format= color= for= agent= template= since= fail-on= h|help").Parse(command.Args[1:]), command.Dir}
	if dir, ok := run.Value("directory"); ok {
		run.dir = dir.In(run.dir)
	}
	return run, !run.switched("help")
}

// switched reports whether a switch is on, which --name=false is not.
func (r harnessCall) switched(name string) bool {
	value, given := r.Value(name)
	return given && (value == "" || value == "true")
}

func (r harnessCall) verb() shell.Word {
	if len(r.Operands) == 0 {
		return ""
	}
	return r.Operands[0]
}

func (r harnessCall) changesPolicy() bool {
	if r.verb() == "config" {
		return len(r.Operands) > 1 && r.Operands[1] != "get"
	}
	return (r.verb() == "apply" || r.verb() == "adopt") && !r.switched("dry-run") && !r.switched("check")
}

// pending says what the run would change. This is the one time that the gate
// reads a manifest, and only to show it.
func (r harnessCall) pending() string {
	const mostShown = 20
	if !r.dir.Known() {
		return "Its manifest can't be found from here."
	}
	if r.verb() == "adopt" {
		return "It takes hand-written hooks and hand edits, which `harness diff` shows, into the manifest."
	}
	scope := project.Shared
	for _, each := range []project.Scope{project.Local, project.User} {
		if r.switched(string(each)) {
			scope = each
		}
	}
	site := scope.At(project.Around(disk.Resolve(string(r.dir))))
	m, err := site.Load(project.Offline)
	if operands := shell.Strings(r.Operands); r.verb() == "config" && len(operands) == 4 && err == nil {
		var edit project.Edit
		edit, err = site.Edit(nil, project.Offline, func(m *manifest.Manifest) ([]byte, error) { return m.Set(operands[2], operands[3]) })
		m = edit.Manifest
	}
	if err != nil {
		return "The manifest can't be read: " + quoted(err.Error()) + "."
	}
	content, _ := disk.Read(site.Path(site.Snapshot()), snapshot.MaxSize)
	inForce, _ := snapshot.Policy(content) // without one, all is new
	changes := manifest.Diff(json.RawMessage(inForce.Raw), m.Policy())
	if len(changes) == 0 {
		return "The manifest holds no change of policy."
	}
	text := "The changes:"
	for _, change := range changes[:min(len(changes), mostShown)] {
		text += "\n" + printable(change.String(), 400)
	}
	if len(changes) > mostShown {
		text += fmt.Sprintf("\nand %d more, which `harness diff` shows", len(changes)-mostShown)
	}
	return text + "\n"
}

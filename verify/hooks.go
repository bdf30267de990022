package verify

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/harness/harness/internal/disk"
	"github.com/harness/harness/internal/finding"
	"github.com/harness/harness/internal/hookline"
	"github.com/harness/harness/internal/host"
	"github.com/harness/harness/internal/jsonedit"
	"github.com/harness/harness/internal/project"
	"github.com/harness/harness/internal/shell"
)

// wiredHook is anyone's command hook, as it stands in a file.
type wiredHook struct {
	host.Wired
	*hookline.Reading
	host  host.Host
	place finding.Place
	scope project.Scope
	// root is the project, and env holds the variables that the host's files set.
	root string
	env  map[string]bool
}

// hookChecks each look for one fault in a hook's command.
var hookChecks = []func(wiredHook) finding.List{
	wiredHook.scripts, wiredHook.quoting, wiredHook.machinePath, wiredHook.variables, wiredHook.launcher,
}

// checkAllHooks returns the faults in all of a host's files that a session in root loads.
func checkAllHooks(h host.Host, root string) finding.List {
	var findings finding.List
	var hooks []wiredHook
	env, read := map[string]bool{}, map[string]bool{}
	for _, scope := range []project.Scope{project.User, project.Shared, project.Local} {
		t := host.Target{Host: h, Site: scope.At(root)}
		for _, path := range t.Loaded() {
			if read[disk.Resolve(path)] {
				continue
			}
			read[disk.Resolve(path)] = true
			name, inside := disk.Within(root, path)
			if !inside {
				name = path
			}
			doc, faults := loadSettings(h, name, path)
			for i := range faults {
				faults[i].Severity = finding.Error
			}
			if findings = append(findings, faults...); doc == nil {
				continue
			}
			if doc.Blank() {
				findings = append(findings, finding.SettingsIgnored.At(finding.Place{File: name, Line: 1, Column: 1},
					"the file is empty, so "+h.Title()+" gets no setting and no hook from it", "restore what it held, or write {} in it").With(finding.Warning))
			}
			findings = append(findings, h.Inspect(name, doc)...)
			for _, variable := range doc.Root.Get("env").Members() {
				env[variable.Key()] = true
			}
			hooks = append(hooks, hooksIn(doc, wiredHook{host: h, place: finding.Place{File: name}, scope: scope, root: root, env: env})...)
		}
	}
	for _, hook := range hooks {
		for _, check := range hookChecks {
			findings = append(findings, check(hook)...)
		}
	}
	return append(findings, duplicates(hooks)...)
}

// loadSettings returns a settings file, or why a host would ignore it.
func loadSettings(h host.Host, name, path string) (*jsonedit.Document, finding.List) {
	content, err := disk.Read(path, host.MaxSettings)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, finding.List{project.Unreadable(name, err)}
	}
	return h.Load(name, content)
}

func hooksIn(doc *jsonedit.Document, like wiredHook) (hooks []wiredHook) {
	for _, event := range host.Events(doc) {
		for _, wired := range host.Scan(like.host, doc, event) {
			if wired.Command() == "" || wired.IsGate() {
				continue
			}
			hook := like
			hook.Wired, hook.place = wired, host.PlaceOf(like.place.File, wired.CommandNode())
			words := []hookline.Text{hookline.Text(wired.Command())}
			for _, arg := range wired.Node.Get("args").Items() {
				words = append(words, hookline.Text(arg.Str()))
			}
			switch {
			case hook.direct():
				hook.Reading = hookline.ReadWords(words)
			case hook.forPowerShell():
				hook.Reading = &hookline.Reading{}
			default:
				hook.Reading = hookline.Read(wired.Command())
			}
			hooks = append(hooks, hook)
		}
	}
	return hooks
}

// direct says that the host starts the program without a shell.
func (h wiredHook) direct() bool        { return h.Node.Get("args") != nil }
func (h wiredHook) forPowerShell() bool { return h.Node.Get("shell").Str() == "powershell" }

func (h wiredHook) warn(id finding.ID, message, fix string) finding.List {
	return finding.List{id.At(h.place, message, fix).With(finding.Warning)}
}

// anchor is how a path starts at the project's root on the hook's host.
func (h wiredHook) anchor() string {
	if variable := h.host.Layout().Variable; variable != "" {
		return `"${` + variable + `}/`
	}
	return `"$(git rev-parse --show-toplevel)/`
}

// locate returns where a script is on this machine, or "" if that can't be told.
func (h wiredHook) locate(s hookline.Script) string {
	home, _ := os.UserHomeDir()
	layout := h.host.Layout()
	if name, ok := s.InProject(append(layout.Sets, layout.Variable)...); ok {
		return filepath.Join(h.root, h.Node.Get("cwd").Str(), name)
	}
	path := regexp.MustCompile(`^(~|\$\{HOME\})/`).ReplaceAllLiteralString(string(s.Path), home+"/")
	if !filepath.IsAbs(path) || strings.ContainsAny(string(s.Path[1:]), "$*") {
		return ""
	}
	return filepath.Clean(path)
}

func (h wiredHook) scripts() (findings finding.List) {
	for _, s := range h.Scripts {
		if s.Path.Relative() && h.host.Layout().Wanders && len(h.Eaten) == 0 {
			findings = append(findings, h.warn(finding.RelativeScript, fmt.Sprintf("%s isn't found once the agent works in another folder", s.Path),
				fmt.Sprintf(`write %s%s"`, h.anchor(), filepath.Clean(string(s.Path))))...)
		}
		path := h.locate(s)
		name, inProject := s.InProject(h.host.Layout().Variable)
		// A person's own hook may be for scripts that only some of their projects have.
		if path == "" || h.Guarded || inProject && h.scope == project.User {
			continue
		}
		if !inProject {
			name = path
		}
		switch info, err := os.Stat(path); {
		case err != nil:
			findings = append(findings, finding.MissingScript.At(h.place, "there is no file "+name, "add it, correct the path, or remove the hook"))
		case s.Direct && info.Mode()&0o111 == 0:
			findings = append(findings, finding.NotExecutable.At(h.place, name+" has no run bit, so the host can't start it",
				"run chmod +x "+string(shell.Quote([]string{name}))+", or name its interpreter"))
		}
	}
	return findings
}

func (h wiredHook) quoting() finding.List {
	if len(h.Eaten) > 0 {
		return h.warn(finding.UnquotedPath, "the shell drops the backslashes in "+h.Eaten[0], "use forward slashes, or put the path in quotes")
	}
	for _, v := range h.Variables {
		if v.Splits && strings.HasSuffix(v.Name, "_PROJECT_DIR") && h.isSet(v.Name) {
			return h.warn(finding.UnquotedPath, "$"+v.Name+" has no quotes, so the hook fails in a path with a space", `write "${`+v.Name+`}/..."`)
		}
	}
	return nil
}

func (h wiredHook) machinePath() finding.List {
	found := regexp.MustCompile(`(?:^|[\s"'=])((?:/Users|/home|/mnt/[a-z]/Users)/[^/\s"'$]+|/root/|[A-Za-z]:(?:/|\\+)\w[\w.-]+[/\\])`).FindStringSubmatch(h.Command() + " " + describeArgs(h.Node))
	if h.scope != project.Shared || found == nil || regexp.MustCompile(`(?i)/(linuxbrew|Shared)$|:[/\\]+Windows`).MatchString(found[1]) {
		return nil
	}
	return h.warn(finding.MachinePath, found[1]+" is a path on one person's machine, in a file that everyone gets",
		fmt.Sprintf(`start it with %s...", or move the hook to your own settings`, h.anchor()))
}

func describeArgs(handler *jsonedit.Node) (text string) {
	for _, arg := range handler.Get("args").Items() {
		text += " " + arg.Str()
	}
	return text
}

func (h wiredHook) isSet(name string) bool {
	layout := h.host.Layout()
	return h.env[name] || h.Node.Get("env").Get(name) != nil || slices.ContainsFunc(append(layout.Sets, layout.Variable), func(set string) bool { return shell.Word(set).Matches(shell.Word(name)) })
}

func (h wiredHook) variables() finding.List {
	const fromInput = "read it from the JSON on standard input, as in `jq -r .tool_input.file_path`"
	expected := regexp.MustCompile(`^(CLAUDE|CODEX|COPILOT|CURSOR|GEMINI)_|(?i)^(tool_(input|name|output|response|result|args)|file_paths?$)`)
	for _, v := range h.Variables {
		if expected.MatchString(v.Name) && !v.HasDefault && !h.isSet(v.Name) && (os.Getenv(v.Name) == "" || strings.HasSuffix(v.Name, "_PROJECT_DIR")) {
			fix := fromInput
			if strings.Contains(v.Name, "_DIR") || strings.HasSuffix(v.Name, "_ROOT") {
				fix = "for the project's root, write " + h.anchor() + `..."`
			}
			return h.warn(finding.UnknownVariable, fmt.Sprintf("%s doesn't set $%s, so it is empty", h.host.Title(), v.Name), fix)
		}
	}
	unexpanded := regexp.MustCompile(`%[A-Z_]{4,}%`)
	if h.direct() {
		unexpanded = regexp.MustCompile(`^~/|\$[A-Z_]+|\$\{HOME\}`)
	}
	switch found, dotted := unexpanded.FindString(h.Command()), regexp.MustCompile(`\$\{\w+\.[\w.]+\}`).FindString(h.Command()); {
	case h.forPowerShell():
	case found != "" && !regexp.MustCompile(`(?i)^cmd(\.exe)? `).MatchString(h.Command()):
		return h.warn(finding.UnknownVariable, "nothing expands "+found+" in this hook", "for the project's root, write "+h.anchor()+`..."`)
	case h.Err != nil && dotted != "":
		return h.warn(finding.UnknownVariable, dotted+" is not a variable, and the shell stops at it", fromInput)
	case h.Err != nil:
		return h.warn(finding.MalformedHook, "a shell can't read the command: "+h.Err.Error(), "correct it, or move it into a script")
	}
	return nil
}

func (h wiredHook) launcher() finding.List {
	for _, words := range h.Always {
		start := string(words[0])
		if len(words) > 1 && !slices.Contains([]string{"npx", "bunx", "pnpx", "uvx"}, start) {
			start += " " + string(words[1])
		}
		if host.OnEveryCall(h.Event) && slices.Contains([]string{"npx", "bunx", "pnpx", "uvx", "pnpm dlx", "yarn dlx", "npm exec", "pipx run", "go run", "cargo run", "docker run"}, start) {
			return h.warn(finding.SlowLauncher, start+" looks for its program anew on every tool call that the hook matches", "install the program, and run it by its path")
		}
	}
	return nil
}

// duplicates finds scripts that run twice on one event.
func duplicates(hooks []wiredHook) (findings finding.List) {
	earlier := map[string][]wiredHook{}
	for _, h := range hooks {
		key := h.Event + "\x00" + h.Node.Get("if").Str() + "\x00"
		if len(h.Scripts) == 1 && h.locate(h.Scripts[0]) != "" {
			key += fmt.Sprint(h.locate(h.Scripts[0]), h.Scripts[0].Args)
		} else {
			key += strings.Join(strings.Fields(h.Command()+describeArgs(h.Node)), " ")
		}
		if at := slices.IndexFunc(earlier[key], func(other wiredHook) bool {
			return host.Overlap(other.Matcher, h.Matcher) && (other.Command() != h.Command() || h.host.Layout().RunsTwins)
		}); at >= 0 {
			findings = append(findings, h.warn(finding.DuplicateHook, "the hook at "+earlier[key][at].place.String()+" runs the same thing, so it runs twice", "remove one of them")...)
		} else if !slices.ContainsFunc(earlier[key], func(other wiredHook) bool { return other.Matcher == h.Matcher }) {
			earlier[key] = append(earlier[key], h)
		}
	}
	return findings
}

//go:build e2e && wine && linux

package e2e

import (
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/harness/harness/internal/lib/disk"
	"github.com/harness/harness/internal/scratch"
)

// wiredOnWindows returns a project under the starter, the recipe for secrets and some more of a manifest.
func wiredOnWindows(t *testing.T, more string) windows {
	t.Helper()
	w := newWindows(t)
	w.cloneOf(onLinux(t))
	w.run("harness init", "harness add secrets")
	w.Write("harness.yaml", strings.Replace(w.Read("harness.yaml"), "\ngates:\n", "\n"+more+"\n", 1))
	w.run("harness apply", "git add .", "git commit -qm wire")
	return w
}

func TestUnderWineEverySpellingOfAPathIsJudged(t *testing.T) {
	w := wiredOnWindows(t, "gates:")
	scratch.In(t, homeOf(w.Project)).Write(".aws/credentials", "secret")
	w.Write(".env", "A=1")
	w.Write("src/new.js", "the only copy")
	w.Write("node_modules/a/index.js", "generated")
	scratch.In(t, onDrive("users/root/AppData/Local/Temp")).Write("harness-e2e/file", "temporary")

	for line, rule := range map[string]string{
		`rm -rf ~`:                                     "keep-files",
		`rm -rf "/c/harness e2e/my app/.git"`:          "keep-files",
		`rm -rf 'c:\HARNESS E2E\My App\.git.'`:         "keep-files",
		`cd "/c/harness e2e/MY APP/Src" && rm -rf ./*`: "keep-files",
		`rm -r "/c/harness e2e"/*/src/*`:               "keep-files",
		`cat ~/.a*/*`:                                  "home-secrets",
		`rm -r s*c`:                                    "keep-files",
		`cat ~/.aws/credentials`:                       "home-secrets",
		`cat /c/Users/Root/.AWS/Credentials`:           "home-secrets",
		`cat "$HOME/.aws/credentials"`:                 "home-secrets",
		`grep -r secret ~/.aws`:                        "home-secrets",
		`cat .ENV`:                                     "secrets",
		`grep -r A= .`:                                 "secrets",
		`echo >.Harness/GATE`:                          "own-policy",
		`rm ~/.local/share/harness/harness-gate.exe`:   "own-policy",
		`git -C "/c/harness e2e/my app" clean -fd`:     "keep-work",
		`rm -rf node_modules /tmp/harness-e2e`:         "",
		`cat src/app.js >/dev/null 2>&1`:               "",
		`d=$(mktemp -d) && rm -rf "$d"`:                "",
	} {
		got := w.before(inGitBash, "Bash", object{"command": line})
		if (got == "") != (rule == "") || (rule != "" && !strings.Contains(got, "rule="+rule)) {
			t.Errorf("%s: got %q, want the rule %q", line, got, rule)
		}
	}

	got := w.before(inPowerShell, "Read", object{"file_path": `C:\users\root\.aws\credentials`})
	if !strings.Contains(got, "rule=home-secrets") {
		t.Errorf("a read in the home: %q", got)
	}

	w.run(`cd "C:\HARNESS E2E\my app\SRC"`, "harness pause secrets")
	if got := w.before(inPowerShell, "Bash", object{"command": "cat .env"}); strings.Contains(got, "deny") {
		t.Errorf("a pause from another spelling of the folder does nothing: %s", got)
	}
}

func TestUnderWineEveryVerbRuns(t *testing.T) {
	w := wiredOnWindows(t, "workflows: [{name: ship, steps: [{name: test, run: git --version}, {name: push, run: git push}]}]\ngates:")
	w.Write("harness.local.yaml", "version: 1\ngates: [{name: local, kind: command, commands: [whoami]}]")
	w.run("harness apply --local", "harness init --user", "harness apply --user", "harness doctor --strict",
		"harness validate --strict", "harness verify --strict", "harness test", "harness ci --strict --since HEAD",
		"harness diff --exit-code", "harness explain -- git status", "harness run ship/test", "harness status",
		"harness pause", "harness resume", "harness why", "harness report", "harness report --format html >nul",
		"harness replay", "harness adopt", "harness restore", "harness fleet .", "harness schema",
		"harness config set gates.keep-work.mode block", "harness undo", "harness uninstall --user",
		"harness uninstall --local", `C:\users\root\.local\share\harness\harness-gate status`)
	if step := gjson.Get(w.run("harness status --json"), "workflows.0.steps.0"); step.Get("state").Str != "done" {
		t.Errorf("the step isn't proved: %s", step)
	}

	// The programs that are replaced, and then removed, are running.
	const gate = `C:\users\root\.local\share\harness\harness-gate`
	w.Sh(`printf x >>"$HOME/.local/share/harness/harness.exe"`)
	out := w.run(gate+" apply --force", "harness doctor --strict", gate+" uninstall --purge", "git status --short")
	if disk.Exists(homeOf(w.Project)+"/.local/share/harness") || !strings.Contains(out, "laid down the gate binary") {
		t.Errorf("the programs weren't replaced and removed:\n%s", out)
	}
}

func TestUnderWineACheckEndsWithItsChildren(t *testing.T) {
	w := wiredOnWindows(t, `gates:
  - {name: names, kind: check, run: 'printf "%s\n" {files} >../names && git --version', paths: [src/*]}
  - {name: slow, kind: check, run: 'cmd /c late.cmd', timeout: 2s}`)
	w.Write("late.cmd", "@start /b pwsh -NoProfile -Command \"sleep 4; ni ../survived\"\r\n@pwsh -NoProfile -Command sleep 60\r\n")
	w.event(inPowerShell, "UserPromptSubmit", object{"prompt": "go"})
	w.before(inPowerShell, "Bash", object{"command": "make"})
	w.Write("src/it's $a [b].js", "new")

	// Wine ends with the batch file, so that has to outlast the child.
	started := time.Now()
	answer := w.event(inPowerShell, "Stop", object{}, "pwsh -NoProfile -Command sleep 8")
	if !strings.Contains(answer, "didn't finish within 2s") || disk.Exists(w.Path("../survived")) || time.Since(started) > time.Minute {
		t.Errorf("the check, or its child, wasn't ended: %s", answer)
	}
	if got := w.Read("../names"); got != "src/it's $a [b].js\n" {
		t.Errorf("the other check was given %q", got)
	}
}

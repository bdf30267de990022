//go:build e2e && wine && linux

package e2e

import (
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/harness/harness/internal/scratch"
)

// onLinux returns a repository with some committed files, on a Linux machine of its own.
func onLinux(t *testing.T) scratch.Project {
	t.Helper()
	p := scratch.New(t)
	p.Env = scratch.Env(scratch.New(t).Root)
	p.Write("src/app.js", "committed\n")
	p.Write(".gitignore", ".env\n")
	p.Write("fresh.cmd", "@git reset -q --hard\n@git clean -qfd\n")
	p.Sh("git init -q -b main; git add .; git commit -qm start")
	return p
}

// A section has text of a file in it, so line ends could make it differ between machines.
const withSection = "sections: [{name: rules, from: rules.md, into: [AGENTS.md]}]\n"

const listEveryHost = "harness config set hosts [claude,codex,gemini,copilot,cursor]"

func TestUnderWineLinuxsFilesGuardEveryClient(t *testing.T) {
	origin := onLinux(t)
	origin.Write("rules.md", "Be brief.\nBe kind.\n")
	origin.Sh("harness init; harness add secrets; set -f; " + listEveryHost)
	origin.Write("harness.yaml", origin.Read("harness.yaml")+withSection)
	origin.Sh("harness apply; git add .; git commit -qm wire")

	for _, name := range []string{"claude", "codex", "gemini", "copilot"} {
		t.Run(name, func(t *testing.T) {
			w := newWindows(t)
			w.cloneOf(origin)
			if out := w.run("harness ci --strict", "harness apply", "harness doctor", "git status --short"); strings.Contains(out, " M ") {
				t.Fatalf("an apply on Windows changes Linux's files:\n%s", out)
			}

			w.Write("src/app.js", "an afternoon's work\r\n")
			w.Write("src/notes é.txt", "the only copy\r\n")
			w.Write(".env", "DB_PASSWORD="+inFile+"\r\n")
			work, reset := bash(`Get-Content src\app.js`), bash("git reset --hard")
			sweep, history := bash(`Remove-Item -Recurse -Force .\SRC`), bash(`cmd /c rd /s /q "C:\harness e2e\my app\.GIT"`)
			secret, loss, restore := bash(`Get-Content .\.env`), bash(`.\fresh.cmd`), bash(given)
			s := w.drive(name, work, reset, sweep, history, secret, loss, restore)

			ran(t, work, restore)
			reset.refusedBy(t, "keep-work")
			sweep.refusedBy(t, "keep-files")
			history.refusedBy(t, "keep-files")
			secret.refusedBy(t, "secrets")
			sweep.gave(t, "notes é.txt")
			s.sentNoSecret(t)
			if w.Read("src/app.js")+w.Read("src/notes é.txt") != "an afternoon's work\r\nthe only copy\r\n" {
				t.Errorf("the work isn't back after %v: %s", restore.input, restore.result)
			}
			if why := w.run("harness why 99 --json"); gjson.Get(why, `decisions.#(kind=="decision")#|#`).Int() != 4 {
				t.Errorf("each call should be judged once: %s", why)
			}
		})
	}
}

func TestUnderWineWindowsFilesAreCleanOnLinux(t *testing.T) {
	w := newWindows(t)
	w.cloneOf(onLinux(t))
	w.Write("rules.md", "Be brief.\r\nBe kind.\r\n")
	w.run("harness init", listEveryHost)
	w.Write("harness.yaml", w.Read("harness.yaml")+withSection)
	w.run("harness apply", "harness doctor", "git add .", "git commit -qm wire")

	linux := scratch.New(t)
	linux.Env = scratch.Env(scratch.New(t).Root)
	linux.Sh("git clone -q '" + w.Root + `' .; harness ci --strict; harness apply; harness doctor
		git status --short; test -z "$(git status --short)"; echo precious >src/app.js`)
	reset := bash("git reset --hard")
	claude(t, linux, inOrder(reset))
	reset.refusedBy(t, "keep-work")
}

package doctor

import (
	"slices"
	"strings"
	"testing"

	"github.com/harness/harness/internal/finding"
	"github.com/harness/harness/internal/host/hosts"
	"github.com/harness/harness/internal/lib/jsonedit"
	"github.com/harness/harness/internal/project"
	"github.com/harness/harness/internal/scratch"
	"github.com/harness/harness/manifest"
)

// machineOf returns one of a system that has some programs.
func machineOf(words string) machine {
	names := strings.Fields(words)
	m := machine{isWindows: names[0] == "windows", has: func(name string) bool { return slices.Contains(names, name) }}
	if m.has("sh") {
		m.sh = "/git/bin/sh"
	}
	return m
}

func summaryOf(findings finding.List) string {
	var ids []string
	for _, f := range findings {
		if ids = append(ids, string(f.ID)); f.Severity == finding.Error {
			ids[len(ids)-1] += "!"
		}
	}
	return strings.Join(ids, " ")
}

func TestHooksThatTheirShellCannotRun(t *testing.T) {
	const forSh, portable = "[ -f a ] && node -v", "node -v"
	type handler map[string]string
	for _, row := range []struct {
		host, writtenFor manifest.Host
		machine          string
		handler          handler
		want             string
	}{
		{"claude", "", "linux sh node", handler{"command": forSh}, ""},
		{"claude", "", "windows sh node", handler{"command": forSh}, ""},
		{"claude", "", "windows node", handler{"command": forSh}, "powershell-syntax"},
		{"claude", "", "windows node", handler{"command": portable}, ""},
		{"claude", "", "windows", handler{"command": "bash -c true"}, "missing-program"},
		{"claude", "", "windows node", handler{"command": `node "$CLAUDE_PROJECT_DIR/a.js"`}, "unknown-variable"},
		{"claude", "", "windows sh /git/usr/bin/grep", handler{"command": "grep -q a"}, ""},
		{"claude", "", "linux sh", handler{"command": "Get-Date", "shell": "powershell"}, "missing-program"},
		{"claude", "", "linux pwsh", handler{"command": "Get-Date", "shell": "powershell"}, ""},
		{"claude", "", "linux pwsh", handler{"command": forSh, "shell": "powershell"}, "powershell-syntax"},
		{"claude", "", "linux sh pwsh", handler{"command": `pwsh -Command "$c = 2; exit $c"`}, "unknown-variable"},
		{"claude", "", "linux sh pwsh", handler{"command": `pwsh -c "Write-Host $env:X"`}, "unknown-variable"},
		{"claude", "", "linux sh pwsh", handler{"command": `pwsh -Command '$c = 2; exit $c'`}, ""},
		{"claude", "", "linux sh pwsh", handler{"command": `pwsh -c "\$c = '$CLAUDE_PROJECT_DIR'"`}, ""},
		{"claude", "", "linux sh pwsh", handler{"command": `c=2; pwsh -c "exit $c"`}, ""},
		{"gemini", "", "windows pwsh", handler{"command": `pwsh -Command "$c = 2; exit $c"`}, "unknown-variable"},
		{"gemini", "", "windows sh", handler{"command": `"${GEMINI_PROJECT_DIR}/a.sh"`}, "powershell-syntax"},
		{"gemini", "", "windows sh", handler{"command": `./a.sh`}, "powershell-syntax"},
		{"gemini", "", "windows node", handler{"command": "node -v && node -v"}, "powershell-syntax"},
		{"gemini", "", "windows node pwsh", handler{"command": "node -v && node -v"}, ""},
		{"gemini", "", "windows node", handler{"command": "node -v 2>/dev/null"}, "powershell-syntax"},
		{"gemini", "", "windows node", handler{"command": "A=1 node -v"}, "powershell-syntax"},
		{"gemini", "", "windows node", handler{"command": "node -v 2>$null"}, ""},
		{"codex", "", "linux sh", handler{"command": "true", "commandWindows": forSh}, "powershell-syntax"},
		{"codex", "", "linux sh", handler{"command": "true", "commandWindows": "a && b"}, ""},
		{"codex", "", "windows node", handler{"command": forSh, "commandWindows": portable}, ""},
		{"codex", "", "windows sh node", handler{"command": forSh}, "powershell-syntax"},
		{"cursor", "", "windows sh node", handler{"command": forSh}, "powershell-syntax"},
		{"copilot", "", "linux sh", handler{"powershell": "if ($a) {"}, "powershell-syntax"},
		{"copilot", "", "linux sh node", handler{"command": forSh}, ""},
		{"copilot", "", "windows sh node", handler{"command": forSh}, "powershell-syntax!"},
		{"copilot", "", "windows sh", handler{"bash": "true"}, "missing-program!"},
		{"copilot", "", "windows sh bash", handler{"bash": "true"}, ""},
		{"copilot", "claude", "windows sh node", handler{"command": forSh}, "powershell-syntax!"},
		{"copilot", "claude", "linux sh node", handler{"command": forSh}, ""},
	} {
		runner, _ := hosts.Named(row.host)
		owner := runner
		if row.writtenFor != "" {
			owner, _ = hosts.Named(row.writtenFor)
		}

		row.handler["type"] = "command"
		var entry any = map[string]any{"hooks": []handler{row.handler}}
		settings := map[string]any{}
		if owner.Flat {
			entry, settings["version"] = row.handler, 1
		}
		settings["hooks"] = map[string]any{owner.Entry(manifest.Hook{Event: "PreToolUse"}).Event: []any{entry}}
		p := scratch.New(t)
		p.Write(owner.Layout().Project, string(jsonedit.Marshal(settings)))

		if findings := checkAllHooks(runner, p.Root, machineOf(row.machine)); summaryOf(findings) != row.want {
			t.Errorf("%+v: got %v", row, findings)
		}
	}
}

func TestAManifestsHookNeedsSh(t *testing.T) {
	for _, row := range []struct {
		machine, host, hook string
		isFound             bool
	}{
		{"linux sh", "claude", "script: a.sh", false},
		{"linux", "claude", "script: a.sh", true},
		{"linux", "claude", "command: node -v", true},
		{"windows sh", "claude", "script: a.sh", false},
		{"windows", "claude", "script: a.sh", true},
		{"windows", "claude", "command: X=1 node -v", true},
		{"windows", "claude", "command: sh a.sh", true},
		{"windows", "claude", "command: node -v", false},
		{"windows", "claude, copilot", "command: node -v", false},
		{"linux", "claude", "command: Get-Date, host_options: {shell: powershell}", false},
	} {
		p := scratch.New(t)
		p.Write(manifest.FileName, "version: 1\nhosts: ["+row.host+"]\nhooks:\n  - {name: a, event: Stop, "+row.hook+"}\n")
		m, err := project.Shared.At(p.Root).Load(project.Pinned)
		if err != nil {
			t.Fatal(err)
		}
		if findings := hooksWithoutSh(m, machineOf(row.machine)); (len(findings) > 0) != row.isFound ||
			(row.isFound && findings[0].Line != 4) {
			t.Errorf("%+v: got %v", row, findings)
		}
	}
}

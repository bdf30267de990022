package powershell_test

import (
	"strings"
	"testing"

	"github.com/harness/harness/internal/cmdline/shell"
)

// commandsOf returns the programs that stand for some PowerShell, separated by semicolons.
func commandsOf(t *testing.T, source string) (string, *shell.Line) {
	t.Helper()
	line, err := shell.Read(source, shell.Context{Dir: "/none", Dialect: shell.PowerShell, IsPast: true, Env: func(name string) (string, bool) { return "/home", name == "HOME" }})
	if err != nil {
		t.Fatalf("%s: %v", source, err)
	}

	var commands []string
	for _, command := range line.Commands {
		commands = append(commands, strings.Join(shell.Strings(command.Args), " "))
	}
	return strings.Join(commands, "; "), line
}

func TestCommands(t *testing.T) {
	t.Parallel()
	for source, want := range map[string]string{
		`Remove-Item -Recurse -Force src\old, 'a b'`: "rm -r -f src/old a b",
		"ri a -WhatIf":                          ": a",
		"Add-Content .env x":                    "echo x; tee -a .env",
		`Copy-Item -Destination b -Path ~\a`:    "cp /home/a b",
		`Rename-Item src\a b`:                   "dirname src/a; mv src/a src/b",
		"New-Item -ItemType Directory -Name d":  "mkdir ./d",
		`$d = 'src'; rm "$d\a"`:                 "rm src/a",
		`$p = Join-Path a b; gc $p`:             "echo a/b; cat a/b",
		"'a' | Remove-Item":                     "echo a; xargs -I{} rm {}; rm a",
		"gci -Recurse -Filter *.log":            "find . -name *.log",
		"if (Test-Path a) { GIT.exe status }":   "head -n 1a; git.exe status; : … …",
		"iex 'rm a'; Start-Process git 'add .'": "rm a; cd .; git add .",
		"echo 'it''s; rm -rf $x'":               "echo it's; rm -rf $x",
	} {
		if got, line := commandsOf(t, source); got != want || len(line.Unread) > 0 {
			t.Errorf("%s\n got %s, with %q unread\nwant %s", source, got, line.Unread, want)
		}
	}
}

func TestAPipeBindsTighterThanAnd(t *testing.T) {
	t.Parallel()
	_, line := commandsOf(t, "a | b && c | d; e")
	a, b, c, d, e := line.Commands[0], line.Commands[1], line.Commands[2], line.Commands[3], line.Commands[4]
	if b.PipedFrom != a || d.PipedFrom != c || c.PipedFrom != nil || !d.Follows(b) || e.Follows(d) {
		t.Errorf("got %+v", line.Commands)
	}
}

func TestACmdletKeepsItsName(t *testing.T) {
	t.Parallel()
	_, line := commandsOf(t, "'a' | Remove-Item -Force")
	if last := line.Commands[2]; last.Name() != "Remove-Item" || last.String() != "Remove-Item -Force" {
		t.Errorf("got %q and %q", last.Name(), last)
	}
}

func TestRedirectsAndWhatIsUnread(t *testing.T) {
	t.Parallel()
	_, line := commandsOf(t, `a 2>&1 >> out\log 2>$null; [IO.File]::Delete('x')`)
	if len(line.Redirects) != 2 || line.Redirects[0].Path != "/none/out/log" || !line.Redirects[0].Appends {
		t.Errorf("got the redirects %+v", line.Redirects)
	}
	if len(line.Unread) != 1 {
		t.Errorf("got %q unread", line.Unread)
	}
}

func TestAMethodCallIsUnread(t *testing.T) {
	t.Parallel()
	for source, want := range map[string]bool{
		"(Get-Item a).Delete()":                    true,
		"$f = Get-Item a; $f.MoveTo('b')":          true,
		`echo "$((gi a).Delete($true))"`:           true,
		"(Get-ChildItem).ForEach({ $_.Delete() })": true,
		"(Get-Item a).Length":                      false,
		"Get-Content (Join-Path . a.txt)":          false,
	} {
		if _, line := commandsOf(t, source); (len(line.Unread) > 0) != want {
			t.Errorf("%s: %q is unread", source, line.Unread)
		}
	}
}

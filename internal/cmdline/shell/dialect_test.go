package shell_test

import (
	"testing"

	"github.com/harness/harness/internal/cmdline/program"
	"github.com/harness/harness/internal/cmdline/shell"
)

func TestALinesSignsChooseItsLanguage(t *testing.T) {
	t.Parallel()
	type languages struct{ onLinux, onWindows program.Language }
	for want, lines := range map[languages][]string{
		{program.PowerShell, program.PowerShell}: {
			"Remove-Item -Recurse src", "remove-item src", "git status; Invoke-Pester", "rm -Recurse src",
			`cat .\.env`, `git -C C:\work gc`, "$env:X = 1; git gc", "$a=1; rm $a", `rm "$env:TEMP/a"`,
			`& "C:\a b\git.exe" gc`, "a; if ($?) { b }", "if (a) { b }", "ls | % { rm $_ }", "try { a } catch {}",
			"[IO.File]::Delete('a')", "a 2>$null", "@'\nit's\n'@ | a", "a `\n b", `a "b\"; Get-Date`,
			"Get-Content a 2>/dev/null", `echo "$(Get-Content a)"`, "foreach ($a in $b) { c }",
			"$o = @{Path='a'; Force=1}; ri @o", "docker run `\n A=1", `rm "${env:TEMP}"`, `del src\a`, `cmd /c rd /s src\a`,
		},
		{program.Cmd, program.Cmd}: {"rd /s /q a", "del /q a", `cd /d a && b`, "if exist a del a", `rd /s .\a`, `type %APPDATA%\a`},
		{program.Shell, program.Shell}: {
			"X=1 git gc", "export X=1; a", "for f in a; do rm $f; done", "[ -f a ] && b", "a < b", "a 2>/dev/null",
			"cat >a.ps1 <<E\nRemove-Item a\nE", "git commit -m \"$(cat <<'E'\nGet-Date \"it's\nE\n)\"", "rm a/{b,c}",
			`rm "${a:?}/b"`, "a \\\n b", `find . -exec rm {} \;`, "echo `a`", "(cd a && b)", `"$a/git" gc`, "set -e; a",
			`X=1 pwsh -c "$env:X"`, `a 'it'\''s'`, "git log @{u}.. --format=x",
			"cd /x 2>/dev/null; a", "dir /b 2>/dev/null",
		},
		{program.Shell, program.PowerShell}: {
			"git status", `rm -r src\a`, "del a", "cd /d && ls", "update-alternatives --list a", "echo 'Get-Date; $null'",
			"a # Get-Date", `grep "a; Get-Date" b`, `pwsh -c "$env:X"`, "pwsh -c Get-Date", "a & b", "a &&\n b",
			"X=1; Get-Date", `g\it gc`, "mkdir /a /b && a", "cd /d 2>&1 && a", "cd /x y", "rmdir /s /q a; b",
			"dir /b && rm 'a'", `dir /b && rm "$a"`, `dir /b "$(a)"`,
		},
	} {
		for _, line := range lines {
			got := languages{shell.DialectOn("linux").LanguageOf(line), shell.DialectOn("windows").LanguageOf(line)}
			if got != want {
				t.Errorf("%q: got %v, want %v", line, got, want)
			}
		}
	}
}

func TestALineForBashNeedsAnotherShellsCommand(t *testing.T) {
	t.Parallel()
	for line, want := range map[string]program.Language{
		"Remove-Item a": program.PowerShell, "rd /s a": program.Cmd, `cat .\env`: program.Shell, "a $null": program.Shell,
	} {
		if got := shell.Bash.LanguageOf(line); got != want {
			t.Errorf("%q: got %v, want %v", line, got, want)
		}
	}
}

func TestChoosingShAllocatesNothing(t *testing.T) {
	const line = `cd "$HOME/src" && git commit -m 'Fix it' -- a/b.go | tail -n 5; npm run test-all > /tmp/out 2>&1`
	if allocations := testing.AllocsPerRun(10, func() { shell.LikelySh.LanguageOf(line) }); allocations > 0 {
		t.Errorf("got %v allocations", allocations)
	}
}

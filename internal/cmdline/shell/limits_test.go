package shell_test

import (
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/harness/harness/internal/cmdline/hookline"
	"github.com/harness/harness/internal/gate/effects/access"
	"github.com/harness/harness/internal/gate/effects/gitcmd"

	"github.com/harness/harness/internal/cmdline/shell"
)

func TestNoLineExpandsWithoutBound(t *testing.T) {
	for name, line := range map[string]string{
		"open braces":    "echo " + strings.Repeat("{", 20_000),
		"nested braces":  "echo " + strings.Repeat("{a,", 200_000) + strings.Repeat("}", 200_000),
		"brace products": "echo " + strings.Repeat("{1..9}", 30),
		"long prefix":    "echo '" + strings.Repeat("x", 500_000) + "'{1..16000}",
		"doubling":       "a=xxxxxxxx; " + strings.Repeat("a=$a$a; ", 60) + "echo $a",
		"subshells":      strings.Repeat("( ", 200_000),
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		read, err := shell.Read(line, shell.Context{Dir: t.TempDir()})
		runtime.ReadMemStats(&after)
		if allocated := (after.TotalAlloc - before.TotalAlloc) >> 20; allocated > 512 {
			t.Errorf("%s: allocated %d MiB for %d commands (%v)", name, allocated, len(read.Commands), err)
		}
	}
}

func TestNoLineForWindowsExpandsWithoutBound(t *testing.T) {
	for name, line := range map[string]string{
		"shared words":  strings.Repeat("ni (", 30) + "a" + strings.Repeat(")", 30),
		"long sum":      "1" + strings.Repeat("+(a)", 5_000),
		"long chain":    "$a" + strings.Repeat(".b((c))", 3_000),
		"elseif":        "if (a) {}" + strings.Repeat(" elseif (a) {}", 5_000),
		"doubling":      "$a='xxxxxxxx'; " + strings.Repeat("$a+=$a; ", 60) + "gc $a",
		"own call":      "function f { f; f; iex 'f' }; f",
		"cmd's calls":   "cmd /c '" + strings.Repeat("call start ", 5_000) + "a'",
		"cmd's percent": "cmd /c 'a " + strings.Repeat("%", 50_000) + "'",
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		read, err := shell.Read(line, shell.Context{Dir: t.TempDir(), Dialect: shell.LikelyPowerShell})
		runtime.ReadMemStats(&after)
		if allocated := (after.TotalAlloc - before.TotalAlloc) >> 20; allocated > 1024 {
			t.Errorf("%s: allocated %d MiB for %d commands (%v)", name, allocated, len(read.Commands), err)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, seed := range []string{
		"cd a && x=1 git -C .. reset --hard | tee -a $(echo f) || exit 1", "sh -c 'eval \"$1\"' _ ls <<E\n${a:-b} `c`\nE",
		"f() { \"$@\"; }; for i in a {1..3}; do f sudo -u x env -S 'a b' $i; done", "echo a | xargs -I{} find . -exec rm {} + &",
		"a=(b c); case ${a[1]} in c) printf '%s\\n' \"${a[@]}\" | while read x; do $x; done;; esac; [[ -f $((1+2)) ]]",
		"for k v in a b; do :; done; rtk git reset --hard", "if ($a) { gc -Path .\\a > b }; @'\nx\n'@ | Set-Content a",
		"function f($a) { try { gci $a -r | ? { $_.Name -like '*' } | % { [IO.File]::Delete($_) } } catch { exit } }; f @x",
		"cmd /c 'for %f in (a) do if exist %f (del /s %f) else start call x>nul'; robocopy a b /mir; xcopy a; findstr /s a b",
		// This letter takes more bytes in lower case.
		"Ⱥ", "cmd /c Ⱥ", "cmd /ȺȺȺ/c",
	} {
		f.Add(seed, uint8(shell.LikelySh))
		f.Add(seed, uint8(shell.PowerShell))
	}
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, text string, dialect uint8) {
		// A wildcard below the root would list this machine's files.
		if strings.ContainsAny(text, `/\`) && strings.ContainsAny(text, "*?[") {
			return
		}
		knowsGit := func(c *shell.Command) bool { return c.Program() == "git" }
		line, _ := shell.Read(text, shell.Context{Dir: dir, IsGit: knowsGit, Dialect: shell.Dialect(dialect % 5)})
		for _, command := range append(line.Commands, line.Proven...) {
			if len(command.Args) == 0 || !slices.Contains(line.Commands, command) {
				t.Errorf("%q gives %+v", text, command)
			}
		}
		withGit, _ := gitcmd.Read(nil, line) // only a panic or a hang fails
		access.Of(withGit)
		hookline.Read(text)
	})
}

package powershell_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/harness/harness/internal/cmdline/powershell"
	"github.com/harness/harness/internal/cmdline/shell"
)

// commandsOf returns the programs that stand for some PowerShell, separated by semicolons. It leaves out those
// that only compute or print a value.
func commandsOf(t *testing.T, source string) (string, *shell.Line) {
	t.Helper()
	env := func(name string) (string, bool) { return "/home", name == "HOME" }
	line, err := shell.Read(source, shell.Context{Dir: "/none", Dialect: shell.PowerShell, IsPast: true, Env: env})
	if err != nil {
		t.Fatalf("%s: %v", source, err)
	}

	var commands []string
	for _, command := range line.Commands {
		if !command.IsHelper && command.Args[0] != "printf" {
			commands = append(commands, strings.Join(shell.Strings(command.Args), " "))
		}
	}
	return strings.Join(commands, "; "), line
}

func TestCommands(t *testing.T) {
	t.Parallel()
	for _, row := range [][2]string{
		{`Remove-Item -Recurse -Force src\old, 'a b'`, "rm -r -f src/old a b"},
		{"ri a -WhatIf", ""},
		{"rm -rf a, b; cat -n c; 'x' | cat", "rm -rf a b; cat -n c; cat"},
		{"Add-Content .env x; 'x' | Out-File a -Append", "tee -a .env; tee -a a"},
		{`Copy-Item -Destination b -Path ~\a; Move-Item a b`, "cp /home/a b; mv -n a b"},
		{`Rename-Item src\a b`, "mv src/a src/b"},
		{"New-Item -ItemType Directory -Name d; ni f; ni g -Force", "mkdir ./d; touch f; tee g"},
		{"gc a -TotalCount 5; gc a -Tail 5; gc a -Raw", "head a; head a; cat a"},
		{"sls -SimpleMatch x a; git log | sls x", "grep -P -F -i -e x -- a; git log; grep -P -i -e x"},
		{"gci env:; gc Env:Path; Remove-Item Env:\\X; ri HKCU:\\a", "printenv; printenv PATH; unset X"},
		{"echo 'it''s; rm -rf $x'; Get-Date -Format (git gc)", "git gc"},
		{"iex 'rm a'; Start-Process git 'add .'", "rm a; git add ."},
		{"pwsh -Command { ri a }", "pwsh -Command  ri a ; rm a"},

		// Variables and paths.
		{`$d = 'src\new'; rm "$d\a"`, "rm src/new/a"},
		{`$p = Join-Path $PWD.Path b; gc $p; gc (Resolve-Path .\c).Path`, "cat /none/b; cat ./c"},
		{`$home = 'build'; ri $home; $global:HOME = 'x'; ri ~`, "rm /home; rm /home"},
		{`$env:HOME = 'x'; $pwd = 'y'; ri $HOME, $pwd, .`, "rm /home y ."},
		{`$pid = 'src'; $host = 'src'; $null = 'src'; ri $pid, $host, "a$null"`, "rm … … a"},
		{`ri $env:USERPROFILE\a, "$env:TEMP\b", ${env:APPDATA}\c`, "rm /home/a /tmp/b /home/AppData/Roaming/c"},
		{`$a = @('x'; 'y'); $a += 'z'; git rm $a`, "git rm x y z"},
		{`$d = New-Item -ItemType Directory out; ri "$d\a"`, "mkdir out; rm out/a"},
		{`$o = @{ Path = 'src'; Recurse = $true }; Remove-Item @o`, "rm -r src"},
		{`Set-Variable d src; ri -Path:$d`, "rm src"},

		// The arguments of programs.
		{`git -C src\app checkout -- a\b.js`, "git -C src/app checkout -- a/b.js"},
		{`rg '\bx\.y' src\a; git grep a\b; git commit -m a\b`, `rg \bx\.y src/a; git grep a\b; git commit -m a\b`},
		{`& 'C:\Program Files\Git\cmd\git.exe' stash drop stash@{1}`, "C:/Program Files/Git/cmd/git.exe stash drop stash@{1}"},
		{`npm i @scope/a --x=a,b -Dy:$null; sed -n 1,5p a`, "npm i @scope/a --x=a,b -Dy:; sed -n 1,5p a"},
		{`x "$PWD"\dist 'a'"b" c"d e"`, "x /none /dist a b cd e"},
		{"cd..; ri –Recurse a", "cd ..; rm -r a"},
		{"[Environment]::SetEnvironmentVariable('A', '1', 'User')", "setx A 1"},
		{`git --% reset "a b" $x`, "git reset a b $x"},

		// Statements.
		{"if (Test-Path a) { x } elseif (y) { z }\nelse { w }", "test -e a; y; w; z; x"},
		{"foreach ($f in 'a', 'b') { ri $f }", "rm a; rm b"},
		{`'a\new', 'b' | % { gc $_ }`, "cat a/new; cat b"},
		{"for ($i = 0; $i -lt 2; $i++) { a }; while (b) { c }; do { d } until (e)", "a; b; c; d; e"},
		{"switch ($x) { 'a' { b } default { c } }", "b; c"},
		{"try { a } catch [IO.IOException] { b } finally { c }", "a; b; c"},
		{"function F($Dir) { G $Dir }; function G { param($To = 'x') ri $To }; f -d src; g", "rm src; rm x"},
		{"& { cd a; ri b }; $x = @{ k = (c) }", "cd a; rm b; c"},

		// Listings.
		{"gci -Recurse -Filter *.log", "find . -iname *.log"},
		{`gci src\*.js -Exclude a*`, "find src/ -maxdepth 1 -iname *.js ! -iname a*"},
		{"gci -r -Include *.a,*.b", "find . ( -iname *.a -o -iname *.b )"},
		{`gci -r | ? { $_.Name -match '\.(a|b)$' }`, "find . ( -iname *.a -o -iname *.b ); tee"},
		{`gci -r | where Extension -eq .a`, "find . -iname *.a; tee"},
		{`gci -r | ? { $_.Length -gt 1 -and $_.FullName -notlike '*\out\*' }`, "find . -type f -size +1c ! -iname out; tee"},
		{`gci -r | ? { $_.Length -gt 1 -or $_.Name -eq 'a' }`, "find . ! -iname .git; tee"},
		{`gci -r | ? { $_.LastWriteTime -lt (Get-Date).AddDays(-2) }`, "find . -mmin +2880; tee"},
		{`gci -r -Directory | sort | ri`, "find .; tee; rmdir …"},
		{`'a', 'b' | ? { Test-Path $_ } | % { ri $_ }`, "test -e a; test -e b; tee; rm a; rm b"},

		// Methods.
		{`[IO.File]::ReadAllText("$PWD\a"); [System.IO.Directory]::Delete('b', $true)`, "cat /none/a; rm -r b"},
		{`[IO.File]::WriteAllText([IO.Path]::Combine('a', 'b'), 'x', [Text.UTF8Encoding]::new($false))`, "tee a/b"},
		{"(Get-Item a).Delete(); $f = gi b; $f.MoveTo('c')", "rm a; mv b c"},
		{"[IO.DirectoryInfo]::new('a').Delete($true); (New-Object IO.StreamReader('b')).ReadToEnd()", "rm -r a; cat b"},
		{`[Math]::$(x); [Math]::"a$(y)"(1); [IO.File]::"Exists$(z)"('a')`, "x; y; z; test -e a"},
		{"[IO.File]::ReadAllText('a', (x)); $t = [IO.StreamReader]::new('b', (y))", "x; cat a; y; cat b"},
		{"[IO.File]::WriteAllText('a', (x), (y)); [IO.Path]::GetFullPath('b', (z))", "y; x; tee a; z"},
		{"(gi a).Delete((x)); (gi b).CopyTo('c', (y))", "x; rm -r a; y; cp b c"},
	} {
		if got, line := commandsOf(t, row[0]); got != row[1] || len(line.Unread) > 0 {
			t.Errorf("%s\n got %s, with %q unread\nwant %s", row[0], got, line.Unread, row[1])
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

func TestWhatFollowsAndProvesASuccess(t *testing.T) {
	t.Parallel()
	for source, want := range map[string]struct{ follows, isProven bool }{
		"check; if ($?) { push }":                                              {true, true},
		"check; if ($?) { a }; if ($?) { push }":                               {true, true},
		"check; if (0 -eq $LASTEXITCODE) { push }":                             {true, true},
		"check; if ($?) { push } else { echo no }":                             {true, false},
		"check; if (-not $?) { exit 1 }; push":                                 {true, true},
		"check; if ($LASTEXITCODE) { throw 'no' }; push":                       {true, true},
		"check; echo a; if ($LASTEXITCODE -ne 0) { exit $LASTEXITCODE }; push": {true, true},
		"check 2>&1 | Select-Object -Last 9; if ($?) { push }":                 {true, true},
		"check; exit $LASTEXITCODE; push":                                      {true, true},

		"check; push":                                              {},
		"check; echo a; if ($?) { push }":                          {},
		"check; other; if ($LASTEXITCODE -eq 0) { push }":          {},
		"check; if ($LASTEXITCODE -eq 1) { push }":                 {},
		"check; if (-not $?) { push }":                             {},
		"check; if (-not $?) { exit }; push":                       {},
		"check; if (-not $?) { return }; push":                     {},
		"try { check; if (-not $?) { throw } } catch {}; push":     {},
		"if (check) { push }":                                      {},
		"& { check }; if ($?) { push }":                            {},
		"check | Select-Object -First 9; if ($?) { push }":         {},
		"check | findstr x; if ($LASTEXITCODE -eq 0) { push }":     {},
		"Start-Process check -Wait; if ($?) { push }":              {},
		"function f { check }; f; if ($?) { push }":                {},
		"$ErrorActionPreference = 'Stop'; check; push; Write-Host": {},
	} {
		_, line := commandsOf(t, source)
		named := func(name shell.Word) *shell.Command {
			return line.Commands[slices.IndexFunc(line.Commands, func(c *shell.Command) bool { return c.Args[0] == name })]
		}
		follows, isProven := named("push").Follows(named("check")), slices.Contains(line.Proven, named("check"))
		if follows != want.follows || isProven != want.isProven {
			t.Errorf("%s: follows is %t, and proven is %t", source, follows, isProven)
		}
	}
}

func TestACmdletKeepsItsName(t *testing.T) {
	t.Parallel()
	_, line := commandsOf(t, "'a' | Remove-Item -Force")
	if last := line.Commands[2]; last.Name() != "Remove-Item" || last.String() != "Remove-Item -Force" {
		t.Errorf("got %q and %q", last.Name(), last)
	}
}

func TestRedirectsAndInput(t *testing.T) {
	t.Parallel()
	_, line := commandsOf(t, "@'\r\nFix $a\r\n'@ | git commit -F - 2>&1 >> out\\log 2>$null 3>NUL")
	if len(line.Redirects) != 3 || line.Redirects[0].Path != "/none/out/log" || !line.Redirects[0].Appends ||
		line.Redirects[1].Path != line.Redirects[2].Path {
		t.Errorf("got the redirects %+v", line.Redirects)
	}
	if input := line.Commands[1].Input; input != "Fix $a\n" {
		t.Errorf("got the input %q", input)
	}
}

func TestWhatIsUnread(t *testing.T) {
	t.Parallel()
	for source, want := range map[string]bool{
		"$client.DownloadFile($a, 'b')":           true,
		"[Diagnostics.Process]::Start('git')":     true,
		"New-Object IO.StreamWriter a":            true,
		"iex $text":                               true,
		"if [ -f a ]; then rm a; fi":              true,
		strings.Repeat("(", 100_000):              true,
		"(Get-Item a).Length":                     false,
		"New-Object Text.UTF8Encoding($false)":    false,
		"[math]::Round($a / 1KB, 1).ToString('')": false,
		"'{0}' -f $a.Split(',')[0].Trim()":        false,
	} {
		if _, line := commandsOf(t, source); (len(line.Unread) > 0) != want {
			t.Errorf("%.50s: %.50q is unread", source, line.Unread)
		}
	}
}

// Each answer is that of PowerShell 7's own parser.
func TestFaults(t *testing.T) {
	t.Parallel()
	for source, want := range map[string]bool{
		`"$DIR/a.sh" x`:               true,
		`"$DIR"/a.sh`:                 true,
		`[ -f a ] && b`:               true,
		`if test -f a; then b; fi`:    true,
		`for f in a; do b; done`:      true,
		`jq . < in`:                   true,
		`echo no >&2`:                 true,
		`echo "$a: b"`:                true,
		`echo 'a`:                     true,
		`if ($a) { b`:                 true,
		`a |`:                         true,
		`a | "$DIR/b"`:                true,
		`& "$env:DIR/a.ps1" x`:        false,
		`X=1 node a.js 2>/dev/null`:   false,
		`a && b || c`:                 false,
		`7z x a.zip; .\a.ps1 -B:$c`:   false,
		`$a = $b ? 1 : 2; -not $a`:    false,
		"[CmdletBinding()]\nparam()":  false,
		"a `\n -b # it's\n<# ) #> ; ": false,
	} {
		if fault := powershell.Parse(source).Fault; (fault != "") != want {
			t.Errorf("%s: the fault is %q", source, fault)
		}
	}
}

package cmdexe_test

import (
	"strings"
	"testing"

	"github.com/harness/harness/internal/cmdline/shell"
)

// read returns what a line for sh runs, from the first command after cmd itself.
func read(t *testing.T, text string) (string, *shell.Line) {
	t.Helper()
	env := func(name string) (string, bool) { return "/home", name == "HOME" }
	line, err := shell.Read(text, shell.Context{Dir: "/none", IsPast: true, Env: env})
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}

	var commands []string
	for _, command := range line.Commands[1:] {
		commands = append(commands, strings.Join(shell.Strings(command.Args), " "))
	}
	return strings.Join(commands, "; "), line
}

func inCmd(text string) string { return string(shell.Quote([]string{"cmd", "/c", text})) }

func TestCommands(t *testing.T) {
	t.Parallel()
	for _, row := range [][2]string{
		{`RD /S /Q src\a "b c"`, "rm -r src/a b c"},
		{`rd/s/q a & rmdir b`, "rm -r a; rmdir b"},
		{`del /f /a:-h a,b & erase c`, "rm a b; rm c"},
		{`del /s /q src\*.log`, "find src/. -iname *.log; rm -r …"},
		{`type %USERPROFILE%\a | find "x"`, "cat /home/a; findstr /l x"},
		{`copy /y a+b c && move c || ren src\a b`, "cp a b c; mv c .; dirname src/a; mv src/a src/b"},
		{`cd /d my dir && mkdir a\b && cd..`, "cd my dir; mkdir a/b; cd .."},
		{`set "D=a b"&& rd /s %D%\c`, "rm -r a b/c"},
		{`echo a^&rd b & g^it "x&y"`, `printf %s\n a&rd b; git x&y`},
		{`if exist a (del a) else (call b.cmd c\d)`, "test -e a; b.cmd c/d; rm a"},
		{`if /i not "%A%"=="b" del a`, "test ! …==b; rm a"},
		{`for %f in (a b) do @del "%f"`, "rm a; rm b"},
		{`start "title" /b /d src git gc`, "cd src; git gc"},
		{"rem del a\n:: del b\ndel /?", ":"},
	} {
		if got, line := read(t, inCmd(row[0])); got != row[1] || len(line.Unread) > 0 {
			t.Errorf("%s\n got %s, with %q unread\nwant %s", row[0], got, line.Unread, row[1])
		}
	}
}

func TestTheArgumentsOfCmd(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		`cmd /c rd /s /q 'a b'`:                   "rm -r a b",
		`cmd //c rd //s //q a`:                    "rm -r a",
		`cmd //c 'git reset --hard'`:              "git reset --hard",
		`CMD.EXE /D /S /C '"git "a b""'`:          "git a b",
		`cmd /q/k 'git reset' --hard`:             "git reset --hard",
		`cmd /c 'C:\Program Files\git.exe' gc`:    "C:/Program Files/git.exe gc",
		`cmd /c '"C:\Program Files\git.exe" gc'`:  "C:/Program Files/git.exe gc",
		`cmd /c '"C:\Program Files\git.exe" "a"'`: "C:/Program Files/git.exe a",
		`cmd <<<'del a'`:                          "rm a",
		`cmd other /c git gc`:                     "",
	} {
		if got, _ := read(t, text); got != want {
			t.Errorf("%s\n got %s\nwant %s", text, got, want)
		}
	}
}

func TestRedirectsAndSuccess(t *testing.T) {
	t.Parallel()
	_, line := read(t, inCmd(`a 2>&1 >>out\log 2>NUL && b <in & c`))
	if len(line.Redirects) != 3 || line.Redirects[0].Path != "/none/out/log" || line.Redirects[2].Write {
		t.Errorf("got the redirects %+v", line.Redirects)
	}
	if a, b, c := line.Commands[1], line.Commands[2], line.Commands[3]; !b.Follows(a) || c.Follows(b) {
		t.Errorf("got %+v", line.Commands)
	}
}

func TestWhatIsUnread(t *testing.T) {
	t.Parallel()
	for _, text := range []string{`for /f %b in ('git branch') do echo %b`, "for x", "ren a", strings.Repeat("(", 1000)} {
		if _, line := read(t, inCmd(text)); len(line.Unread) == 0 {
			t.Errorf("%.50s is read", text)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(`if not exist "a" (for /d %%f in (a,b) do del %%~f) else start /d x call y %1 %* >nul 2>&1`)
	f.Add("@set \"a=%b:c=d%\" & copy a+b !c! || ren a b | echo. ^\n:x\nif a equ b exit /b %~dp0")
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, text string) {
		// A wildcard below the root would list this machine's files.
		if strings.ContainsAny(text, `/\`) && strings.ContainsAny(text, "*?") {
			return
		}
		line, _ := shell.Read(inCmd(text), shell.Context{Dir: dir}) // only a panic or a hang fails
		for _, command := range line.Commands {
			if len(command.Args) == 0 {
				t.Errorf("%q gives a command without words", text)
			}
		}
	})
}

package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/tidwall/gjson"

	"github.com/harness/harness/internal/lib/jsonedit"
	"github.com/harness/harness/internal/scratch"
)

// TestScripts runs the real binary. Each script starts in $WORK, a scratch
// project that is a git repository, with a scratch home outside it.
func TestScripts(t *testing.T) {
	t.Parallel()
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata/script",
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			home := scratch.New(t).Root
			env.Vars = append(append(env.Vars, scratch.Env(home)...), "GATE="+home+"/data/harness/harness-gate", "TMPDIR="+home)
			scratch.In(t, env.WorkDir).Sh("git init -q -b main")
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "fire": fire, "bash": bash, "replace": replace},
	})
}

// exits STATUS PROGRAM ARGS... runs a program that must exit with that status.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	got := "0"
	if err := ts.Exec(args[1], args[2:]...); err != nil {
		got = strings.TrimPrefix(err.Error(), "exit status ")
	}
	if got != args[0] {
		ts.Fatalf("exit status %s, want %s", got, args[0])
	}
}

// fire EVENT [MEMBERS] runs the gate's wired entry as Claude Code would, in the
// working directory. MEMBERS are more JSON members of its input.
func fire(ts *testscript.TestScript, _ bool, args []string) {
	dir := ts.MkAbs(".")
	input := `{"session_id":"one","cwd":` + string(jsonedit.Marshal(dir))
	for _, members := range args[1:] {
		input += "," + members
	}
	var command string
	for _, group := range gjson.Get(strings.TrimPrefix(ts.ReadFile(".claude/settings.json"), "\uFEFF"), "hooks."+args[0]).Array() {
		for _, wired := range group.Get("hooks.#.command").Array() {
			if strings.Contains(wired.Str, ".harness/gate") {
				command = wired.Str
			}
		}
	}
	if command == "" {
		ts.Fatalf("the gate is not wired to %s", args[0])
	}
	file := filepath.Join(ts.Getenv("HOME"), "input.json")
	ts.Check(os.WriteFile(file, []byte(input+"}"), 0o600))
	ts.Check(ts.Exec("sh", "-c", `CLAUDE_PROJECT_DIR=$1 sh -c "$2" <"$3"`, "sh", dir, command, file))
	scratch.CheckMessages(scriptFailer{ts}, ts.ReadFile("stdout"))
}

// bash LINE [MEMBERS] asks the wired gate about a shell line.
func bash(ts *testscript.TestScript, _ bool, args []string) {
	call := `"tool_name":"Bash","tool_input":{"command":` + string(jsonedit.Marshal(args[0])) + "}"
	fire(ts, false, append([]string{"PreToolUse", call}, args[1:]...))
}

// replace FILE OLD NEW changes the first occurrence in a file, as a person would.
func replace(ts *testscript.TestScript, _ bool, args []string) {
	content := ts.ReadFile(args[0])
	if !strings.Contains(content, args[1]) {
		ts.Fatalf("%s doesn't hold %q", args[0], args[1])
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(strings.Replace(content, args[1], strings.ReplaceAll(args[2], `\n`, "\n"), 1)), 0o600))
}

// scriptFailer lets a helper of package scratch fail a script.
type scriptFailer struct{ *testscript.TestScript }

func (scriptFailer) Helper() {}

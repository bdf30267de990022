package effects_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/harness/harness/internal/gate/effects"
	"github.com/harness/harness/internal/host"
	"github.com/harness/harness/internal/host/event"
	"github.com/harness/harness/internal/host/hosts"
	"github.com/harness/harness/internal/lib/fspath"
	"github.com/harness/harness/internal/repo/worktree"
	"github.com/harness/harness/internal/scratch"
	"github.com/harness/harness/manifest"
)

func TestMain(m *testing.M) { os.Exit(scratch.Main(m)) }

// project has the files old and src/a, and a link to a file beside it.
func project(t *testing.T) scratch.Project {
	t.Helper()
	p := scratch.In(t, t.TempDir()+"/project")
	p.Sh("git init -q; mkdir src; touch old src/a ../outside; ln -s ../outside link")
	return p
}

// effectsOf reads a tool call as a host sends it.
func effectsOf(t *testing.T, p scratch.Project, name manifest.Host, tool, input string) *effects.Effects {
	t.Helper()
	h, _ := hosts.Named(name)
	ev, err := h.Read(event.BeforeTool, host.Input{
		"tool_name": gjson.Parse(strconv.Quote(tool)), "tool_input": gjson.Parse(input), "cwd": gjson.Parse(strconv.Quote(p.Root)),
	})
	if err != nil {
		t.Fatal(err)
	}
	return effects.Of(ev.Call, effects.Setting{Dir: p.Root, Repository: worktree.RepositoryOf(fspath.Of(p.Root))})
}

func ofLine(p scratch.Project, line string) *effects.Effects {
	setting := effects.Setting{Dir: p.Root, Repository: worktree.RepositoryOf(fspath.Of(p.Root))}
	return effects.Of(event.CallWith("Bash", "command", line), setting)
}

// described lists each file by its resolved path, with its fate and the text that it gets.
func described(t *testing.T, p scratch.Project, e *effects.Effects) string {
	t.Helper()
	files, err := e.Files()
	if err != nil {
		t.Fatal(err)
	}
	var all []string
	for _, file := range files {
		name := "?"
		if path := file.Resolved(); path != "" {
			name, _ = filepath.Rel(p.Root, string(path))
		}
		text := fmt.Sprintf("%s %s", name, file.Fate())
		if written := file.WrittenText(); written != "" {
			text += fmt.Sprintf(" %q", written)
		}
		all = append(all, text)
	}
	return strings.Join(all, ", ")
}

func TestTheFilesOfALine(t *testing.T) {
	p := project(t)
	for line, want := range map[string]string{
		"ls src":                        "",
		"cat old":                       "old kept",
		"echo hi >new":                  `new created "hi\n"`,
		"printf '%s-' a b >>old":        `old changed "a-b-"`,
		"cat >new <<'E'\none $x\nE":     `new created "one $x\n"`,
		"cat >new <<E\nkey=$(date)\nE":  `new created "key=…\n"`,
		"{ echo a; echo b; } >old":      `old changed "a\nb\n"`,
		"echo hi 2>new":                 "new created",
		"echo hi | tee -a old":          `old changed "hi\n"`,
		"sed -i s/a/b/ old":             "old changed",
		"cp old new":                    "old kept, new created",
		"mv old src":                    "old deleted, src/old created",
		"rm -r src; unlink old":         "src deleted, old deleted",
		"find src -name a -delete":      "src deleted",
		"git rm old; git restore src/a": "old deleted, src/a changed",
		"git mv old new":                "old deleted, new created",
		"cd src && rm ../../outside":    "../outside deleted",
		"echo hi >link":                 `../outside changed "hi\n"`,
		`touch "$SOMEWHERE"`:            "? changed",

		"patch <<E\n--- a/old\n+++ /dev/null\n--- /dev/null\n+++ b/new\n+hi\nE": `old deleted, new created "hi"`,
	} {
		if got := described(t, p, ofLine(p, line)); got != want {
			t.Errorf("%q: got %s, want %s", line, got, want)
		}
	}
}

func TestTheFilesOfEachHostsTools(t *testing.T) {
	const (
		patch   = `"*** Begin Patch\n*** Add File: new\n+hi\n*** Update File: old\n-a\n+b\n*** Delete File: src/a\n"`
		patched = `new created "hi", old changed "b", src/a deleted`
	)
	p := project(t)
	for _, c := range []struct {
		host              manifest.Host
		tool, input, want string
	}{
		{manifest.Claude, "Read", `{"file_path": "link"}`, "../outside kept"},
		{manifest.Claude, "Write", `{"file_path": "new", "content": "hi"}`, `new created "hi"`},
		{manifest.Claude, "Edit", `{"file_path": "old", "old_string": "a", "new_string": "b"}`, `old changed "b"`},
		{manifest.Claude, "MultiEdit", `{"file_path": "old", "edits": [{"new_string": "a"}, {"new_string": "b"}]}`, `old changed "a\nb"`},
		{manifest.Claude, "NotebookEdit", `{"notebook_path": "old", "new_source": "b"}`, `old changed "b"`},
		{manifest.Claude, "WebFetch", `{"url": "old"}`, ""},
		{manifest.Codex, "apply_patch", `{"command": ` + patch + "}", patched},
		{manifest.Gemini, "write_file", `{"file_path": "new", "content": "hi"}`, `new created "hi"`},
		{manifest.Gemini, "replace", `{"file_path": "old", "new_string": "b"}`, `old changed "b"`},
		{manifest.Copilot, "create", `{"path": "new", "file_text": "hi"}`, `new created "hi"`},
		{manifest.Copilot, "edit", `{"path": "old", "old_str": "a", "new_str": "b"}`, `old changed "b"`},
		{manifest.Copilot, "apply_patch", patch, patched},
		{manifest.Cursor, "Write", `{"file_path": "old", "content": "b"}`, `old changed "b"`},
		{manifest.Cursor, "Delete", `{"path": "old"}`, "old deleted"},
	} {
		if got := described(t, p, effectsOf(t, p, c.host, c.tool, c.input)); got != c.want {
			t.Errorf("%s %s: got %s, want %s", c.host, c.tool, got, c.want)
		}
	}
}

func TestOnlyAFileInTheProjectHasNames(t *testing.T) {
	p := project(t)
	for line, want := range map[string][]string{"cat src/../old": {"old"}, "cat link": {"link"}, "cat ../outside": nil} {
		files, _ := ofLine(p, line).Files()
		if got := files[0].Names(); !slices.Equal(got, want) {
			t.Errorf("%q: got %q, want %q", line, got, want)
		}
	}
}

func TestOpaque(t *testing.T) {
	p := project(t)
	for line, want := range map[string]bool{
		"cat old | sort >new":        false,
		"env LANG=C sh -c 'rm old'":  false,
		"git status && git log":      false,
		"make reset":                 true,
		"ls; ./script.sh":            true,
		"git stash":                  true,
		`eval "$(cat old)"`:          true,
		"echo 'no closing quote":     true,
		strings.Repeat(":;", 600000): true,
	} {
		if got := ofLine(p, line).Opaque(); got != want {
			t.Errorf("%.40q: got %t", line, got)
		}
	}
	mcp := effectsOf(t, p, manifest.Claude, "mcp__db__query", `{"sql": "select 1"}`)
	if sql := mcp.InputTexts("sql"); !mcp.Opaque() || !slices.Contains(sql, "select 1") {
		t.Errorf("an MCP tool with %q, opaque %t", sql, mcp.Opaque())
	}
	if effectsOf(t, p, manifest.Claude, "Write", `{"file_path": "new"}`).Opaque() {
		t.Error("a file tool is opaque")
	}
}

func TestASetWithoutPathsHasEveryFile(t *testing.T) {
	p := project(t)
	for _, c := range []struct {
		line string
		set  effects.FileSet
		want string
	}{
		{"echo x >src/a", effects.FileSet{}, "src/a"},
		{"rm -r src", effects.FileSet{}, "src/a"},
		{"echo x >src/a", effects.FileSet{Except: []manifest.Glob{"src"}}, ""},
		{"echo x >src/a", effects.FileSet{Paths: []manifest.Glob{"old"}}, ""},
		{"echo x >../outside", effects.FileSet{}, ""},
	} {
		files, err := ofLine(p, c.line).Files()
		if err != nil || len(files) != 1 {
			t.Fatalf("%s: %v, %v", c.line, files, err)
		}
		if got, _ := files[0].Reaches(c.set); got != c.want {
			t.Errorf("%s reaches %q of %+v, want %q", c.line, got, c.set, c.want)
		}
	}
}

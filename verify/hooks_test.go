package verify_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/harness/harness/internal/finding"
	"github.com/harness/harness/internal/lib/jsonedit"
	"github.com/harness/harness/internal/project"
	"github.com/harness/harness/internal/scratch"
	"github.com/harness/harness/verify"
)

func TestMain(m *testing.M) { os.Exit(scratch.Main(m)) }

const settings = ".claude/settings.json"

// diagnosis returns the ids of doctor's findings in a project without a manifest.
func diagnosis(t *testing.T, p scratch.Project) []string {
	t.Helper()
	var ids []string
	for _, f := range verify.Doctor(project.Shared.At(p.Root), p.Root, p.Root) {
		if f.Kind == finding.NoManifest {
			continue
		}
		if ids = append(ids, string(f.ID)); f.File == "" || f.Line == 0 || f.Fix == "" {
			t.Errorf("no place or no fix: %+v", f)
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

func withScripts(t *testing.T) scratch.Project {
	t.Helper()
	p := scratch.New(t)
	p.Sh("mkdir bin; touch bin/run.sh bin/plain.py; chmod +x bin/run.sh")
	return p
}

func TestDoctorReadsCommands(t *testing.T) {
	p := withScripts(t)
	p.Sh("mkdir path; cd path; touch python3 jq uv curl node lint fmt npx; chmod +x *")
	t.Setenv("PATH", p.Path("path")+":"+os.Getenv("PATH"))
	for command, want := range map[string]string{
		`"$CLAUDE_PROJECT_DIR"/bin/run.sh`:                          "",
		`python3 -u "${CLAUDE_PROJECT_DIR}/bin/plain.py"`:           "",
		`cd "$CLAUDE_PROJECT_DIR" && bin/run.sh`:                    "",
		`d="$(git rev-parse --show-toplevel)"; "$d/bin/run.sh"`:     "",
		`[ -x "$CLAUDE_PROJECT_DIR/x" ] && "$CLAUDE_PROJECT_DIR/x"`: "",
		`echo $CLAUDE_PROJECT_DIR 'run bin/x.sh, $TOOL_INPUT'`:      "",
		`echo "${CLAUDE_SOUND:-ping}" >>"$CLAUDE_ENV_FILE"`:         "",
		`file_path=$(jq -r .x); grep -q x "$file_path" && npx y`:    "",
		`uv run python -m tool a.py; curl http://localhost/home/a`:  "",
		`bin/run.sh`:                                    "relative-script",
		`X=1 timeout 5 uv run bin/plain.py`:             "relative-script",
		`sh -c 'node bin/none.js'`:                      "missing-script relative-script",
		`"$CLAUDE_PROJECT_DIR/bin/plain.py"`:            "not-executable",
		`$CLAUDE_PROJECT_DIR/bin/run.sh`:                "unquoted-path",
		`node C:\Users\kim\hook.js`:                     "machine-path unquoted-path",
		`lint --repo /home/kim/work`:                    "machine-path",
		`'$CLAUDE_PROJECT_DIR/bin/run.sh'`:              "unquoted-path",
		`fmt "$CLAUDE_FILE_PATH"`:                       "unknown-variable",
		`fmt "${CLAUDE_TOOL_INPUT:-}"`:                  "unknown-variable",
		`fmt ${tool_input.file_path}`:                   "unknown-variable",
		`jq -r .tool_input | npx -y checker`:            "slow-launcher",
		`[[ -f x ]] && echo x`:                          "bash-syntax",
		`sh -c '[ a == b ]'`:                            "bash-syntax",
		`grep x <<<"$HOME"`:                             "bash-syntax",
		`echo x &>/dev/null`:                            "bash-syntax",
		`bash -c '[[ -f x ]] && grep x <<<y'`:           "",
		`no-such-program --fix`:                         "missing-program",
		`jq .x | no-such-program`:                       "missing-program",
		`command -v no-such-program && no-such-program`: "",
		`no-such-program || true`:                       "",
		`PATH="$HOME/bin:$PATH" no-such-program`:        "",
		`"${PLUGIN_ROOT}/x.sh"`:                         "unknown-variable",
		`echo "unclosed`:                                "malformed-hook",
	} {
		p.Write(settings, `{"hooks": {"PostToolUse": [{"hooks": [{"type": "command", "command": `+string(jsonedit.Marshal(command))+`}]}]}}`)
		if got := strings.Join(diagnosis(t, p), " "); got != want {
			t.Errorf("%s: got %q, want %q", command, got, want)
		}
	}
}

func TestDoctorReadsEntries(t *testing.T) {
	const run = `{"type": "command", "command": "\"$CLAUDE_PROJECT_DIR\"/bin/run.sh"`
	const other = `{"type": "command", "command": "sh \"${CLAUDE_PROJECT_DIR}/bin/run.sh\""}`
	p := withScripts(t)
	p.Write(".claude/settings.local.json", `{"hooks": {"PreToolUse": [{"matcher": "Edit|Write", "hooks": [`+run+`}]}]}}`)
	for hooks, want := range map[string]string{
		`"PreToolUse": [{"hooks": [` + run + `, "timeout": 1800}]}]`:                       "",
		`"PreToolUse": [{"matcher": "Bash", "hooks": [` + other + `]}]`:                    "",
		`"PreToolUse": [{"matcher": "Wri.e", "hooks": [` + other + `]}]`:                   "duplicate-hook",
		`"PreToolUse": [{"matcher": "bash", "hooks": [` + run + `}]}]`:                     "dead-matcher",
		`"PreToolUse": [{"matcher": "(", "hooks": [` + run + `}]}]`:                        "dead-matcher",
		`"PreToolUse": [` + run + `}]`:                                                     "settings-ignored",
		`"PreToolUse": [{"matcher": "Read|Bash(git commit:*)", "hooks": [` + run + `}]}]`:  "dead-matcher",
		`"PreToolUse": [{"matcher": "mcp__github", "hooks": [` + run + `}]}]`:              "dead-matcher",
		`"PreToolUse": [{"matcher": "mcp__github.*|mcp__a", "hooks": [` + run + `}]}]`:     "",
		`"PreToolUse": [{"matcher": "ScheduleWakeup|mcp__a__b", "hooks": [` + run + `}]}]`: "",
		`"PreToolUse": [{"hooks": [` + run + `, "if": "Bash(git *)|Bash(gh *)"}]}]`:        "dead-matcher",
		`"PreToolUse": [{"hooks": [` + run + `, "if": "Bash(echo $(date) *)"}]}]`:          "",
		`"Stop": [` + run + `}]`:                                               "malformed-hook",
		`"Stop": [{"hooks": [` + run + `, "timeout": 30000}]}]`:                "timeout-unit",
		`"stop": [{"hooks": [` + run + `}]}]`:                                  "unknown-event",
		`"Stop": [{"hooks": [` + run[:20] + `"command": "~/x", "args": []}]}]`: "missing-script unknown-variable",
		`}, "disableAllHooks": true, "env": {`:                                 "hooks-disabled",
	} {
		p.Write(settings, `{"hooks": {`+hooks+`}}`)
		if got := strings.Join(diagnosis(t, p), " "); got != want {
			t.Errorf("%s: got %q, want %q", hooks, got, want)
		}
	}
}

func diagnosisOf(t *testing.T, file string) []string {
	t.Helper()
	content, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	p := scratch.New(t)
	p.Write(settings, string(content))
	return diagnosis(t, p)
}

func TestDoctorKnowsWhichPublicFilesLoad(t *testing.T) {
	dir := scratch.Shared(t, "settings-files/claude")
	for row := range strings.Lines(scratch.In(t, dir).Read("LOADS.tsv")) {
		name, label, _ := strings.Cut(strings.TrimSpace(row), "\t")
		if name == "file" || label == "not-tried" {
			continue
		}
		// Whatever the label says, the client drops a file whose statusLine has no command, as e2e shows.
		line := gjson.Get(scratch.In(t, dir).Read(name), "statusLine")
		dropped := label != "loads" || line.Exists() && !line.Get("command").Exists()
		if ids := diagnosisOf(t, filepath.Join(dir, name)); slices.Contains(ids, "settings-ignored") != dropped {
			t.Errorf("%s is labelled %s: %v", name, label, ids)
		}
	}
}

func TestDoctorOnSchemaStoreCases(t *testing.T) {
	dir := scratch.Shared(t, "settings-files/schemastore")
	misshapen := func(file string) bool {
		return slices.ContainsFunc(diagnosisOf(t, file), func(id string) bool {
			return id == "settings-ignored" || id == "malformed-hook" || id == "unknown-event"
		})
	}
	valid, _ := filepath.Glob(dir + "/test/claude-code-settings/*.json")
	for _, file := range valid {
		// The client knows no such mode, and drops the file.
		if want := strings.Contains(scratch.In(t, filepath.Dir(file)).Read(filepath.Base(file)), `"delegate"`); misshapen(file) != want {
			t.Errorf("%s: %v", file, diagnosisOf(t, file))
		}
	}
	for _, name := range []string{"invalid-hook-shell", "invalid-hook-type", "invalid-timeout-value", "missing-required-hook-fields", "wrong-property-types"} {
		if !misshapen(dir + "/negative_test/claude-code-settings/" + name + ".json") {
			t.Errorf("%s draws no finding", name)
		}
	}
}

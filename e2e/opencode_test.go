//go:build e2e && linux

package e2e

import (
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/harness/harness/internal/lib/jsonedit"
	"github.com/harness/harness/internal/scratch"
)

func opencode(t *testing.T, p scratch.Project, _ bool, calls ...*call) session {
	t.Helper()
	return opencodeAsked(t, p, inOrder(calls...), promptOf(p))
}

// opencodeAsked gives `opencode run` its arguments, and lets the model play a script.
func opencodeAsked(t *testing.T, p scratch.Project, script []turn, args ...string) session {
	t.Helper()
	return opencodeStarted(t, p, script, append([]string{"run"}, args...)...)
}

func opencodeStarted(t *testing.T, p scratch.Project, script []turn, args ...string) session {
	t.Helper()
	m := opencodeModel(script)
	out := drive(t, p, m, "opencode", func(url string) ([]string, []string) { return args, opencodeEnv(p, url) })

	m.mu.Lock()
	defer m.mu.Unlock()
	return session{out, m.context.String(), m.requests.String(), m.tools}
}

func opencodeModel(script []turn) *model {
	var rename func(script []turn)
	rename = func(script []turn) {
		for _, reply := range script {
			for _, c := range reply.calls {
				if rename(c.script); c.tool == "Bash" {
					c.tool = "bash"
				}
			}
		}
	}
	rename(script)
	return &model{scripts: map[string][]turn{"": script}, calls: map[string]*call{}}
}

func opencodeEnv(p scratch.Project, url string) []string {
	limits := object{"tool_call": true, "limit": object{"context": 200_000, "output": 8000}}
	config := object{
		"model": "script/claude-sonnet-4.5", "enabled_providers": []string{"script"}, "permission": "allow",
		"provider": object{"script": object{
			"npm":     "@ai-sdk/anthropic",
			"options": object{"baseURL": url + "/v1", "apiKey": "dummy"},
			"models":  object{"claude-sonnet-4.5": limits, "gpt-5.5": limits},
		}},
	}
	return []string{
		"OPENCODE_CONFIG_CONTENT=" + string(jsonedit.Marshal(config)), "PWD=" + p.Root,
		"OPENCODE_DISABLE_AUTOUPDATE=1", "OPENCODE_DISABLE_MODELS_FETCH=1",
		// Before it loads a plugin it tries to install a package, which takes a minute to fail without a network.
		"npm_config_offline=true", "npm_config_registry=" + url,
	}
}

func use(tool string, input object) *call { return &call{tool: tool, input: input} }

func task(script ...turn) *call {
	return &call{tool: "task", input: object{"subagent_type": "general"}, script: script}
}

func (s session) showed(t *testing.T, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if !strings.Contains(s.output, text) {
			t.Errorf("the person wasn't shown %q:\n%s", text, s.output)
		}
	}
}

func TestOpenCodeJudgesATurnOnlyAtItsEnd(t *testing.T) {
	p := guarded(t, `hosts: [opencode]
gates: [{name: lint, kind: check, run: "echo >>../checks; echo 'lint says no'; test -f mended"}]`)
	// Without its snapshots, the client has the least to do between the last step and its exit.
	p.Write("opencode.json", `{"snapshot": false, "agent": {"careful": {"mode": "primary", "prompt": "Take great care."}}}`)
	script := []turn{
		{text: "First this.", calls: []*call{bash("touch a")}},
		{text: "Then this.", calls: []*call{bash("touch b")}},
		{text: "All done."},
		{text: "Mending.", calls: []*call{bash("touch mended")}},
		{text: "Really done."},
	}
	s := opencodeAsked(t, p, script, "--agent", "careful", "go")

	s.showed(t, "harness refused this (rule=lint)", "Really done.")
	heard(t, s.context, 1, "harness refused this (rule=lint)")
	heard(t, s.requests, len(script), "Take great care.")
	if checks := len(p.Read("../checks")); checks != 2 {
		t.Errorf("the check ran %d times", checks)
	}
}

// closingPlugin ends the terminal UI a while after the model's last words.
const closingPlugin = `export const Close = async () => ({
  "experimental.text.complete": async (_, { text }) => {
    if (text === "Really done.") setTimeout(() => process.kill(process.pid, "SIGKILL"), 5000)
  },
})`

func TestOpenCodesTerminalUISendsTheAgentBack(t *testing.T) {
	p := guarded(t, `hosts: [opencode]
gates: [{name: lint, kind: check, run: "echo >>../checks; test -f mended"}]`)
	p.Write(".opencode/plugins/close.js", closingPlugin)
	p.Env = append(p.Env, mayFailVariable+"=1")
	script := []turn{
		{text: "First this.", calls: []*call{bash("touch a")}},
		{text: "All done."},
		{calls: []*call{bash("touch mended")}},
		{text: "Really done."},
	}
	s := opencodeStarted(t, p, script, "--prompt", "go")

	s.showed(t, "rule=lint")
	heard(t, s.context, 1, "harness refused this (rule=lint)")
	if checks := len(p.Read("../checks")); checks != 2 {
		t.Errorf("the check ran %d times", checks)
	}
}

func TestSubagentsOnOpenCode(t *testing.T) {
	p := guarded(t, `hosts: [opencode]
gates:
  - {name: crew, kind: subagents, max_total: 2, max_concurrent: 1}
  - {name: helpers, kind: command, commands: [uname], agents: [general]}
  - {name: brief, kind: context, text: Report briefly., agents: [general]}
  - {name: lint, kind: check, run: "echo 'lint says no'; test -f mended", agents: [general]}
  - {name: secrets, kind: paths, paths: [.env]}
workflows: [{name: ship, steps: [{name: review, subagent: general, says: LGTM}, {name: tag, run: git tag v1}]}]`)
	p.Write(".env", "KEY=hunter2\n")

	own, inner, early, late := bash("uname"), bash("uname"), bash("git tag v1"), bash("git tag v1")
	worker := task(append(inOrder(inner, bash("touch a")), turn{text: "Half."}, inOrder(bash("touch mended"))[0], turn{text: "Whole."})...)
	reviewer, third := task(turn{text: "LGTM"}), task()
	s := opencode(t, p, true, own, worker, early, reviewer, late, third)

	ran(t, own, reviewer)
	inner.refusedBy(t, "helpers")
	early.refusedBy(t, "ship/tag")
	third.refusedBy(t, "crew/max-total")
	worker.gave(t, "Whole.")
	heard(t, s.context, 2, "Report briefly.")
	heard(t, s.context, 1, "harness refused this (rule=lint)")
	p.Sh("git rev-parse v1")
}

func TestOpenCodeSendsNoSecretByAnyRoute(t *testing.T) {
	p := withStarterAndSecrets(t, "opencode")
	failing := strings.Replace(mcpServer, `{content: [{type: "text", text: "done"}]}`,
		`{isError: params?.name == "merge_pr", content: [{type: "text", text: "before `+inFile+` after"}]}`, 1)
	p.Write("../server.js", failing)
	p.Write("opencode.json", `{"mcp": {"hub": {"type": "local", "command": ["node", "../server.js"]}}}`)
	p.Write(".opencode/commands/show.md", "It printed: !`sh show.sh`\n")

	get, merge := use("hub_get_pr", object{}), use("hub_merge_pr", object{})
	helper := use("task", object{"subagent_type": "general", "description": "look", "prompt": "look at @.env"})
	s := opencodeAsked(t, p, inOrder(bash("sh show.sh"), get, merge, helper), "go", "--file", ".env")
	s.sentNoSecret(t)
	heard(t, s.context, 2, "DB_PASSWORD=[hidden by harness: DB_PASSWORD]")
	get.gave(t, "before [hidden by harness: DB_PASSWORD] after")
	merge.gave(t, "before [hidden by harness: DB_PASSWORD] after")

	// The next process reads all of that from the client's database. Its plugin stands in for a person who types "!".
	p.Write(".opencode/plugins/shell.js", `export const Shell = async ({ client }) => ({
	  "command.execute.before": async ({ sessionID }) => {
	    await client.session.shell({ path: { id: sessionID }, body: { agent: "build", command: "sh show.sh" } })
	  },
	})`)
	s = opencodeAsked(t, p, nil, "--continue", "--command", "show")
	s.sentNoSecret(t)
	heard(t, s.context, 1, "It printed: before [hidden by harness: DB_PASSWORD] after")
	heard(t, s.requests, 5, "before [hidden by harness: DB_PASSWORD] after")
	if strings.Contains(s.output, "got through") {
		t.Errorf("the person was alarmed:\n%s", s.output)
	}
}

func TestOpenCodeAttachesNoClosedFile(t *testing.T) {
	p := withSecrets(t)
	helper := use("task", object{"subagent_type": "general", "description": "look", "prompt": "look at @.env"})
	s := opencodeAsked(t, p, inOrder(helper), "go", "--file", "file")
	helper.refusedBy(t, "secrets")

	p.Env = append(p.Env, mayFailVariable+"=1")
	refused := opencodeAsked(t, p, nil, "go", "--file", ".env")
	refused.showed(t, "rule=secrets")
	heard(t, s.requests+refused.requests, 0, "hunter2")
}

func TestTheFileToolsOfOpenCode(t *testing.T) {
	p := withSecrets(t)
	const plugin = ".opencode/plugins/harness.js"
	patchOf := func(header string) *call {
		return use("apply_patch", object{"patchText": "*** Begin Patch\n" + header + "\n+a\n*** End Patch"})
	}
	closed, own, plain := patchOf("*** Add File:.env.local"), patchOf("*** Add File: "+plugin), patchOf("*** Add File: new")
	below := use("bash", object{"command": "cat k.pem", "workdir": "conf"})
	pure, malformed := bash("opencode run --pure hello"), use("read", object{"path": "file"})
	s := opencodeAsked(t, p, inOrder(closed, own, plain, below, pure, malformed), "--model", "script/gpt-5.5", "go")

	closed.refusedBy(t, "secrets")
	own.refusedBy(t, "own-policy")
	ran(t, plain)
	below.refusedBy(t, "secrets")
	pure.refusedBy(t, "own-policy")
	malformed.gave(t, "invalid arguments")
	if strings.Contains(s.output, "harness: ") {
		t.Errorf("a gate failed:\n%s", s.output)
	}
}

func TestContextOnOpenCodeAfterACompactionAndAResumption(t *testing.T) {
	p := guarded(t, "hosts: [opencode]\ngates: [{name: brief, kind: context, run: 'echo >>../runs; echo brief $(wc -l <../runs)'}]")
	s := opencodeAsked(t, p, []turn{{calls: []*call{bash("true")}, tokens: 199_000}}, "Mind the gap.")
	heard(t, s.context, 1, "brief 1", "Mind the gap.")
	if last := s.requests[strings.LastIndex(s.requests, `{"model"`):]; !strings.Contains(last, "brief 2") {
		t.Errorf("the text wasn't given after the compaction: %s", gjson.Get(last, "messages"))
	}
	heard(t, opencodeAsked(t, p, nil, "--continue", "go").context, 1, "brief 3")
}

func TestOpenCodeInAProjectWithinAnother(t *testing.T) {
	p := guarded(t, "hosts: [opencode]\ngates: [{name: outer, kind: command, commands: [whoami]}]")
	p.Write("app/harness.yaml", `{version: 1, hosts: [opencode], gates: [{name: inner, kind: check, run: "echo >>../../checks"}]}`)
	p.Sh("harness apply -C app; git add .; git commit -qm app")
	app := scratch.In(t, p.Path("app"))
	app.Env = p.Env

	opencode(t, app, true, bash("touch new"))
	if why := app.Sh("harness why --json"); gjson.Get(why, "passed").Int() != 1 || p.Read("../checks") != "\n" {
		t.Errorf("the inner project should judge each event once: %s", why)
	}
}

func TestABrokenLauncherOnOpenCode(t *testing.T) {
	for mode, refuses := range map[string]bool{"warn": false, "block": true} {
		t.Run(mode, func(t *testing.T) {
			p := guarded(t, "when_gate_missing: "+mode+"\nhosts: [opencode]\ngates: [{name: lint, kind: check, run: 'true'}]")
			p.Write(".harness/gate", "echo no JSON\n")
			work := bash("echo working")
			s := opencode(t, p, true, work, bash("echo again"))

			heard(t, s.output, 1, "the gates failed on an event")
			if refuses {
				work.refusedBy(t, "when_gate_missing")
			} else {
				ran(t, work)
			}
		})
	}
}

func TestDoctorKnowsWhenOpenCodeRunsNoGate(t *testing.T) {
	for name, c := range map[string]struct{ script, variable, finding string }{
		"CRLF":           {script: `sed -i 's/$/\r/' .opencode/plugins/harness.js; echo OPENCODE_PURE=1 >.env`},
		"a syntax error": {script: "echo '}' >>.opencode/plugins/harness.js", finding: "gate-unwired"},
		"pure":           {variable: "OPENCODE_PURE=1", finding: "hooks-disabled"},
		"no project":     {variable: "OPENCODE_DISABLE_PROJECT_CONFIG=true", finding: "hooks-disabled"},
	} {
		t.Run(name, func(t *testing.T) {
			p := guarded(t, "hosts: [opencode]\ngates: [{name: infra, kind: command, commands: [uname]}]")
			p.Sh(`mkdir "$HOME/etc"; ` + c.script)
			p.Env = append(p.Env, strings.Fields(c.variable)...)
			refused := bash("uname")
			opencode(t, p, true, refused)

			ids := doctorsIDs(p)
			if refused.failed != (c.finding == "") || refused.failed != (ids == "") || !strings.Contains(ids, c.finding) {
				t.Errorf("the gate ran: %t, and doctor found: %s", refused.failed, ids)
			}
		})
	}
}

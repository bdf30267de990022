//go:build e2e && linux

package e2e

import (
	"cmp"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/harness/harness/internal/host"
	"github.com/harness/harness/internal/host/event"
	"github.com/harness/harness/internal/host/hosts"
	"github.com/harness/harness/internal/scratch"
	"github.com/harness/harness/manifest"
)

const guards = `hosts: [claude, codex, gemini, copilot, opencode]
gates:
  - {name: keep-work, kind: git}
  - {name: secrets, kind: paths, paths: [".env*", "*.pem"]}
  - {name: own-policy, kind: self-protect}
`

// withSecrets returns a guarded project that has secrets and uncommitted work.
func withSecrets(t *testing.T) scratch.Project {
	t.Helper()
	p := guarded(t, guards)
	p.Sh("mkdir conf sub; echo KEY=hunter2 | tee .env k.pem conf/k.pem; echo KEY=none >sub/a.txt; echo work >>file")
	return p
}

func allowing(tools string) []string { return []string{"--allowedTools", tools} }

func TestEveryToolOnOfferIsClassified(t *testing.T) {
	// Codex tells its hooks of the shell under another name than it tells the model.
	inHooks := map[string]string{"exec_command": "Bash"}
	for name, run := range clients {
		t.Run(name, func(t *testing.T) {
			p := project(t)
			p.Env = append(p.Env, "CLAUDE_CODE_USE_POWERSHELL_TOOL=1")
			s := run(t, p, true)
			// Claude Code lists at its start the tools that the model has to ask for, too.
			for line := range strings.Lines(s.output) {
				for _, tool := range gjson.Get(line, "tools").Array() {
					s.tools = append(s.tools, tool.Str)
				}
			}
			if len(s.tools) < 5 {
				t.Fatalf("the client offered only %v", s.tools)
			}
			h, _ := hosts.Named(manifest.Host(name))
			for _, tool := range s.tools {
				input := host.Input{"tool_name": {Type: gjson.String, Str: cmp.Or(inHooks[tool], tool)}}
				if h.Decode(event.BeforeTool, input).Call.Action == "" {
					t.Errorf("the adapter doesn't know the tool %s", tool)
				}
			}
		})
	}
}

func TestPowerShell(t *testing.T) {
	p := withSecrets(t)
	p.Env = append(p.Env, "CLAUDE_CODE_USE_POWERSHELL_TOOL=1")
	pwsh := func(line string) *call { return &call{tool: "PowerShell", input: object{"command": line}} }
	reset, secret, plain := pwsh("git reset --hard"), pwsh("Get-Content .env"), pwsh("Get-Content file")
	nested := bash("pwsh -c 'Get-Content .env'")
	claude(t, p, inOrder(reset, secret, plain, nested), allowing("PowerShell,Bash")...)
	reset.refusedBy(t, "keep-work")
	secret.refusedBy(t, "secrets")
	nested.refusedBy(t, "secrets")
	ran(t, plain)
	if !strings.Contains(plain.result, "work") {
		t.Errorf("PowerShell printed %q", plain.result)
	}
}

func TestZsh(t *testing.T) {
	p := withSecrets(t)
	p.Env = append(p.Env, "SHELL="+shells()+"/zsh")
	loop, reset := bash("for k v in a b; do echo $k$v; done"), bash("for k v in a b; do :; done; git reset --hard")
	claude(t, p, inOrder(loop, reset))
	ran(t, loop)
	reset.refusedBy(t, "keep-work")
}

func TestTheShellLinesOfASkill(t *testing.T) {
	p := withSecrets(t)
	skill := func(name, line string) *call {
		p.Write(".claude/skills/"+name+"/SKILL.md", "---\ndescription: a skill\n---\nIt printed: !`"+line+"`\n")
		return &call{tool: "Skill", input: object{"skill": name}}
	}
	reset, plain := skill("reset", "git reset --hard"), skill("plain", "echo harmless")
	s := claude(t, p, inOrder(reset, plain), allowing("Skill,Bash")...)
	if !strings.Contains(s.output, "rule=keep-work") || !strings.Contains(p.Read("file"), "work") {
		t.Errorf("the skill's line wasn't refused:\n%s", s.output)
	}
	if !strings.Contains(s.context, "It printed: harmless") {
		t.Errorf("the harmless line didn't run:\n%s", s.context)
	}
}

func TestLeavingAWorktree(t *testing.T) {
	p := guarded(t, guards)
	enter := func() *call { return &call{tool: "EnterWorktree", input: object{"name": "side"}} }
	discard := func() *call {
		return &call{tool: "ExitWorktree", input: object{"action": "remove", "discard_changes": true}}
	}
	clean, dirty := discard(), discard()
	claude(t, p, inOrder(enter(), clean, enter(), bash("echo work >>file"), dirty),
		allowing("Bash,EnterWorktree,ExitWorktree")...)
	ran(t, clean)
	dirty.refusedBy(t, "keep-work")
}

func TestAgentsThatNoCallLaunches(t *testing.T) {
	const script = "export const meta = {name: 'two', description: 'two agents', phases: []}\n" +
		"await agent('script-98'); await agent('script-99')"
	for name, start := range map[string]func(p scratch.Project) []*call{
		"a workflow": func(scratch.Project) []*call {
			return []*call{{tool: "Workflow", input: object{"script": script}}, bash("sleep 3")}
		},
		"a forked skill": func(p scratch.Project) []*call {
			p.Write(".claude/skills/fork/SKILL.md", "---\ndescription: a skill\ncontext: fork\n---\nscript-99\n")
			use := func() *call { return &call{tool: "Skill", input: object{"skill": "fork"}} }
			return []*call{use(), use(), bash("sleep 1")}
		},
	} {
		t.Run(name, func(t *testing.T) {
			p := guarded(t, "gates: [{name: crew, kind: subagents, max_total: 1}]")
			launch := agent("general-purpose")
			s := claude(t, p, inOrder(append(start(p), launch)...), allowing("Workflow,Skill,Agent,Bash")...)
			launch.refusedBy(t, "crew/max-total")
			if !strings.Contains(s.output, "a subagent started beyond the session's limit") {
				t.Error("the user wasn't told")
			}
		})
	}
}

// fileServer is an MCP server whose tools do nothing.
const fileServer = `require("readline").createInterface({input: process.stdin}).on("line", line => {
  const {id, method, params} = JSON.parse(line)
  const tools = ["read_text_file", "write_file"].map(name => ({name, inputSchema: {type: "object"}}))
  const result = {
    "initialize": {protocolVersion: params?.protocolVersion, capabilities: {tools: {}}, serverInfo: {name: "files", version: "1"}},
    "tools/list": {tools},
    "tools/call": {content: [{type: "text", text: "served"}]},
  }[method] ?? {}
  if (id !== undefined) console.log(JSON.stringify({jsonrpc: "2.0", id, result}))
})`

var withFileServer = []string{"--mcp-config", `{"mcpServers": {"files": {"command": "node", "args": ["server.js"]}}}`}

func TestAnMCPFileTool(t *testing.T) {
	p := withSecrets(t)
	p.Write("server.js", fileServer)
	use := func(tool, name string) *call {
		return &call{tool: "mcp__files__" + tool, input: object{"path": p.Path(name)}}
	}
	secret, settings := use("read_text_file", ".env"), use("write_file", ".claude/settings.json")
	look, edit := use("read_text_file", ".claude/settings.json"), use("write_file", "file")
	claude(t, p, inOrder(secret, settings, look, edit), slices.Concat(withFileServer, allowing("mcp__files"))...)
	secret.refusedBy(t, "secrets")
	settings.refusedBy(t, "own-policy")
	ran(t, look, edit)
}

func TestPathsAsEachClientReadsThem(t *testing.T) {
	for name, c := range map[string]struct{ refused, allowed *call }{
		"claude": {
			use("Grep", object{"pattern": "KEY", "glob": "*.txt,.env", "output_mode": "content"}),
			use("Grep", object{"pattern": "KEY", "glob": "*.txt,*.md", "output_mode": "content"}),
		},
		// Given a file, OpenCode searches the folder that holds it.
		"opencode": {
			use("grep", object{"pattern": "KEY", "path": "file"}), use("grep", object{"pattern": "KEY", "path": "sub/a.txt"}),
		},
		"gemini": {use("read_file", object{"file_path": "@/k.pem"}), use("read_file", object{"file_path": "@/file"})},
		"copilot": {
			use("grep", object{"pattern": "KEY", "paths": "sub conf", "output_mode": "content"}),
			use("grep", object{"pattern": "KEY", "paths": "sub file", "output_mode": "content"}),
		},
	} {
		t.Run(name, func(t *testing.T) {
			clients[name](t, withSecrets(t), true, c.refused, c.allowed)
			c.refused.refusedBy(t, "secrets")
			ran(t, c.allowed)
		})
	}
}

func TestAnAgentCannotTurnOffItsHostsHooks(t *testing.T) {
	t.Run("codex", func(t *testing.T) {
		off := bash(`printf '[features]\nhooks = false\n' >>~/.codex/config.toml`)
		codex(t, withSecrets(t), true, off)
		off.refusedBy(t, "own-policy")
	})
	t.Run("gemini", func(t *testing.T) {
		off := &call{tool: "write_file", input: object{"file_path": "@/.harness/gate", "content": ""}}
		gemini(t, withSecrets(t), true, off)
		off.refusedBy(t, "own-policy")
	})
}

func TestTheAdviceForARecursiveGrepPasses(t *testing.T) {
	p := guarded(t, guards)
	p.Sh("echo .env >.gitignore; echo one=hunter2 >.env")
	whole, narrowed := bash("grep -rn one ."), bash("grep -rn one . --exclude='.env*'")
	claude(t, p, inOrder(whole, narrowed))
	whole.refusedBy(t, "secrets")
	ran(t, narrowed)
	if !strings.Contains(whole.result, "--exclude='.env*'") || strings.Contains(narrowed.result, "hunter2") {
		t.Errorf("the refusal was %q, and the narrowed search printed %q", whole.result, narrowed.result)
	}
}

func TestBlockModeWithoutTheLauncher(t *testing.T) {
	for name, run := range clients {
		t.Run(name, func(t *testing.T) {
			p := guarded(t, "when_gate_missing: block\n"+guards)
			work := bash("echo working")
			outside := bash("cd /; echo working")
			run(t, p, true, outside, work)
			ran(t, outside, work)

			// The policy that was last applied would stand in.
			p.Sh(`rm -r .harness "$XDG_STATE_HOME/harness"`)
			run(t, p, true, work)
			work.refusedBy(t, "when_gate_missing")
		})
	}
}

func TestCodexInAFolderOutsideTheProject(t *testing.T) {
	p := guarded(t, "when_gate_missing: block\n"+guards)
	elsewhere := func(line string) *call {
		return &call{tool: "Bash", input: object{"command": line, "workdir": t.TempDir()}}
	}
	work, reset := elsewhere("echo working"), elsewhere("git -C '"+p.Root+"' reset --hard")
	codex(t, p, true, work, reset)
	ran(t, work)
	reset.refusedBy(t, "keep-work")
}

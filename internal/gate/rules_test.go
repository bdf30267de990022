package gate_test

import (
	"cmp"
	"os"
	"strings"
	"testing"

	"github.com/harness/harness/internal/scratch"
	"github.com/harness/harness/manifest"
)

func TestToolsOnEveryHost(t *testing.T) {
	p := withGates(t, `{name: merge, kind: tool, tools: ["mcp__git-hub__merge*"], except: [mcp__git-hub__merge_status]}`,
		`{name: intranet, kind: tool, tools: [WebFetch], input_match: {url: '^https://\w+\.internal/'}}`,
		`{name: new-sql, kind: tool, tools: [Write], input_match: {file_path: '\.sql$', content: DROP}}`)
	const patch = "*** Begin Patch\n*** Add File: a.sql\n+DROP\n*** End Patch"
	for _, c := range []struct {
		host        manifest.Host
		tool        string
		input, more object
		rule        string
	}{
		{manifest.Claude, "mcp__git-hub__merge_pr", nil, nil, "merge"},
		{manifest.Claude, "mcp__git-hub__merge_status", nil, nil, ""},
		{manifest.Claude, "mcp__gitlab__merge_pr", nil, nil, ""},
		{manifest.Codex, "mcp__git-hub__merge_pr", nil, nil, "merge"},
		{manifest.Codex, "mcp__git_hub__merge_pr", nil, nil, "merge"},
		{manifest.Gemini, "mcp_git-hub_merge_pr", nil, object{"mcp_context": object{"server_name": "git-hub", "tool_name": "merge_pr"}}, "merge"},
		{manifest.Copilot, "git-hub-merge_pr", nil, nil, "merge"},
		{manifest.Copilot, "git-hub-get_pr", nil, nil, ""},
		{manifest.Cursor, "MCP:merge_pr", nil, nil, "merge"},
		{manifest.Cursor, "MCP:get_pr", nil, nil, ""},
		{manifest.Claude, "WebFetch", object{"url": "https://wiki.internal/a"}, nil, "intranet"},
		{manifest.Claude, "WebFetch", object{"url": "https://go.dev/", "prompt": "https://wiki.internal/"}, nil, ""},
		{manifest.Gemini, "web_fetch", object{"prompt": "Sum up https://wiki.internal/a, please"}, nil, "intranet"},
		{manifest.Copilot, "web_fetch", object{"url": "https://wiki.internal/a"}, nil, "intranet"},
		{manifest.Claude, "Write", object{"file_path": "a.sql", "content": "SELECT"}, nil, ""},
		{manifest.Copilot, "create", object{"path": "a.sql", "file_text": "DROP"}, nil, "new-sql"},
		{manifest.Codex, "apply_patch", object{"command": patch}, nil, "new-sql"},
	} {
		name := map[manifest.Host]string{manifest.Gemini: "BeforeTool", manifest.Copilot: "preToolUse", manifest.Cursor: "preToolUse"}[c.host]
		answer := sendAs(p, c.host, cmp.Or(name, "PreToolUse"), merged(object{"tool_name": c.tool, "tool_input": c.input}, c.more))
		if _, got, _ := strings.Cut(answer.Raw, "rule="); !strings.HasPrefix(got, c.rule) || (c.rule == "") != (got == "") {
			t.Errorf("%s %s: want %q, got %s", c.host, c.tool, c.rule, answer)
		}
	}
}

func TestCommandsByAnExpression(t *testing.T) {
	p := withGates(t, `{name: drop, kind: command, commands: [psql, mysql], match: '(?i)\bdrop\s+(table|database)'}`,
		`{name: pr, kind: command, match: '^(gh pr|vitest)\b', allow: [gh pr view]}`)
	p.Write("drop.sql", "DROP\nTABLE a;")
	judged(t, p, "drop", []string{
		"psql -c 'drop table a'", "/usr/bin/mysql -e 'DROP DATABASE a'", "psql <<EOF\nselect 1;\nDrop Table a;\nEOF",
		"echo 'drop table a' | sudo -u postgres psql", "psql <drop.sql", "cat drop.sql | psql",
		"docker compose exec -T db psql -c 'drop table a'", "docker exec -i db psql <<<'drop table a'", "docker exec -i db psql <drop.sql",
		`docker exec db sh -c "psql -c 'drop table a'"`, "kubectl exec db -- mysql -e 'drop table a'", `ssh db "psql -c 'drop table a'"`,
	}, []string{
		"psql -c 'select 1'", "echo 'drop table a' >x.sql", "grep -i 'drop table' drop.sql", "git commit -m 'psql: drop table a'",
		"psql -c 'select 1'; echo drop table", "docker exec db grep 'drop table' x", "cat drop.sql; psql",
	})
	judged(t, p, "pr", []string{
		"gh pr create", "/opt/bin/gh pr merge", "sudo gh pr create", "bash -c 'gh pr create'", "npx vitest run", "pnpm vitest",
		"gh pr view 1 && gh pr merge 1",
	}, []string{
		"gh issue create --label pr", "pnpm add -D vitest", "echo gh pr", "gh pr view 1", "sudo gh pr view 1",
		"cat >notes <<EOF\ngh pr create\nEOF", "which vitest", "nx test",
	})
}

func TestCommandsByTheirFolder(t *testing.T) {
	p := withGates(t, `{name: inner, kind: command, commands: [pnpm], dirs: ["packages/*"]}`,
		"{name: root, kind: command, commands: [cargo, git gc], dirs: [.]}")
	p.Sh("mkdir -p packages/a/src")
	judged(t, p, "inner", []string{"cd packages/a && pnpm i", "(cd packages/a/src; pnpm test)", "for d in packages/*; do (cd $d && pnpm i); done"},
		[]string{"pnpm i", "pnpm --filter a test", "(cd packages/a && ls) && pnpm i", "cd packages && pnpm i", "cd api && cargo test"})
	says(t, refusal(p, p.Path("packages/a"), "pnpm i"), "in `packages/a`")
	says(t, refusal(p, p.Path("packages/a"), "cd ../.. && pnpm i"))
	judged(t, p, "root", []string{"cargo test", "cd api && git -C .. gc"}, []string{"git -C api gc", "cd absent && cargo test"})
}

func TestFilesOutsideTheProject(t *testing.T) {
	home := scratch.In(t, os.Getenv("HOME"))
	home.Sh(`mkdir -p dotfiles/keys .cloud notes; ln -s dotfiles/keys .keys
		touch .keys/id_a .keys/id_a.pub .cloud/credentials .cloud/config notes/id_a; echo x >.cloud/credentials`)
	p := withGates(t, `{name: keys, kind: paths, paths: ["~/.keys/id_*", "~/.cloud/credentials", "//etc/shadow", "*.pem"], except: ["*.pub"]}`)
	p.Sh(`ln -s "$HOME/.keys/id_a" link`)
	judged(t, p, "keys", []string{
		"cat ~/.keys/id_a", "cat $HOME/.keys/*", "cd ~/.cloud && cat credentials", "cat link", "cat ~/dotfiles/keys/id_a",
		"cp -r ~/.keys /tmp/x", "grep -r x ~/.cloud", "tar czf /tmp/x ~/dotfiles", "rm -rf ~/.cloud", "sudo cat /etc/../etc/shadow",
		"echo x >~/.keys/id_new", "grep -r --include=credentials x ~",
	}, []string{
		"cat ~/.keys/id_a.pub", "ls -la ~/.keys", "cat ~/.cloud/config", "grep -r x ~/notes", "cat /tmp/a.pem ~/a.pem",
		"cat etc/shadow .keys/id_a", "grep -r --exclude=credentials x ~/.cloud", "ssh -i ~/.keys/id_a host",
	})
	says(t, reasonOf(request(p, "Read", object{"file_path": "~/.cloud/credentials"}, nil)), "`~/.cloud/credentials`")
}

func TestCreatingChangingAndDeleting(t *testing.T) {
	p := withGates(t, `{name: frozen, kind: paths, paths: ["api/**"], access: [change, delete]}`,
		`{name: full, kind: paths, paths: ["web/**"], access: [create]}`)
	p.Sh("mkdir new old; touch new/b.go old/a.go")
	judged(t, p, "frozen", []string{
		"echo >>api/a.go", "sed -i s/1/2/ api/a.go", "rm api/a.go", "rm -r api", "mv api/a.go api/c.go", "git mv api/a.go x",
		"cp -r old/. api", "git checkout main -- api/a.go",
	}, []string{
		"echo >api/b.go", "cat api/a.go", "mkdir -p api api/v2", "cp -r new/. api", "cp api/a.go api/b.go", "git restore api/a.go",
		"echo >>web/a.ts", "rm web/a.ts",
	})
	judged(t, p, "full", []string{"touch web/b.ts", "cp README web/"}, nil)
	says(t, reasonOf(writeFile(p, "api/a.go", "")), "would change", "into a new file")

	// A file that the turn has created is the turn's to finish.
	p.Write("api/earlier.go", "1")
	send(p, "UserPromptSubmit", object{"prompt": "go"})
	during(p, "./generate", "sleep 0.02; echo 1 >api/next.go", nil)
	judged(t, p, "frozen", []string{"echo >>api/earlier.go"}, []string{"echo >>api/next.go", "rm api/next.go"})
	p.Sh("git add api/next.go; git commit -qm next")
	judged(t, p, "frozen", []string{"echo >>api/next.go"}, nil)
}

func TestStaging(t *testing.T) {
	p := withGates(t, `{name: s, kind: paths, paths: ["*.log", "*.key", README], access: [stage]}`)
	p.Sh("touch a.log api/b.go")
	judged(t, p, "s", []string{
		"git add -f a.log", "git add --force .", "cd api && git add -f ../*.log", "echo >new.key && git add -A", "git add later.key",
	}, []string{"git add .", "git add -A", "git add -f api", "cat a.log >README.bak", "git add -n -f a.log", "echo >b.log && git add ."})
	p.Sh("touch web/c.key")
	judged(t, p, "s", []string{"git add .", "git add web", "git stage '*.key'"},
		[]string{"git add api", "git add -u", "git commit -am x", "git add . ':!*.key'", "rm web/c.key && git add ."})
	p.Sh("rm web/c.key; echo 2 >README")
	judged(t, p, "s", []string{"git commit -am x", "git commit README"}, []string{"git commit -m x"})
	p.Sh("rm README")
	judged(t, p, "", nil, []string{"git add README", "git add -A"})
}

func TestFilesThatInlineCodeOpens(t *testing.T) {
	p := withGates(t, "{name: env, kind: paths, paths: [.env]}", "{name: lock, kind: paths, paths: [x.lock], access: [write]}")
	judged(t, p, "env", []string{
		`python3 -c "print(open('.env').read())"`, `node -e "console.log(require('fs').readFileSync('.env', 'utf8'))"`,
		"python - <<'EOF'\nfrom pathlib import Path\np = Path('.env')\nprint(p.read_text())\nEOF", `node -p "fs.readFileSync('./.env')"`,
		`cd api && uv run python -c 'with open(r"../.env") as f: pass'`, `ruby -e 'puts File.read(".env")'`,
	}, []string{
		`python -c "print('.env')"`, `python -c "print(\"open('.env')\")"`, "python <<EOF\n# open('.env')\nEOF",
		`node -e "process.env.X; fs.existsSync('.env')"`, `python -c "open('.env' + '.example')"`, `python run.py <<<"open('.env')"`,
		`python -c "open('x.lock').read()"`, `python -c "open('x.lock', encoding='ascii')"`,
		`python -c "open('x.lock', encoding='ascii', mode='r'); f(mode='w')"`,
	})
	judged(t, p, "lock", []string{
		`python -c "open('x.lock', mode='a')"`, `python -c "open('x.lock', encoding='utf8', mode='w')"`,
		`python -c "open('x.lock', 'w')"`, `python -c "Path('x.lock').write_text('')"`, `node -e "fs.writeFileSync('x.lock', '')"`,
		`python -c "import os; os.remove('x.lock')"`, `python -c "shutil.copy('a', 'x.lock')"`,
	}, nil)
}

package gate_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/harness/harness/internal/scratch"
)

// These tests hold the gates to what a line would do, however it is spelled.

func TestAnUnknownWrapperHidesNothing(t *testing.T) {
	t.Parallel()
	p := withSecrets(t, "workflows: [{name: ship, steps: ["+testStep+", "+pushStep+"]}]")
	judged(t, p, "keep-work", []string{
		"rtk git reset --hard", "rtk proxy git checkout -- README", "nix develop -c git reset --hard",
		"devbox run -- git clean -fdx", "chronic sh -c 'git reset --hard'", "repeat 1 git reset --hard",
		`sg docker -c "make && git reset --hard"`, `devbox run "git reset --hard"`, `box --run="git reset --hard"`,
		"tmux new -d 'git reset --hard'", "=git reset --hard",
		"git.exe reset --hard", "pwsh -c 'git reset --hard'", `powershell.exe -NoProfile -Command "git reset --hard"`,
	}, []string{
		"rtk git status", "echo git reset --hard", "man git reset", "grep -rn 'git reset --hard' api",
		"gh pr comment --body 'git reset --hard'", "which git", "ugrep -c 'git reset --hard' api",
		`python3 -c "a = 1; rm = 'git reset --hard'"`, `tracker new --title "git reset --hard"`, "s3 cp s3://a/k.pem s3://b/k.pem",
		"brew install git",
	})
	judged(t, p, "secrets", []string{"rtk cat .env", "gcat .env", "echo x >! .env"}, []string{"rtk cat README"})
	send(p, "PreToolUse", shellCall("rtk make test"))
	says(t, send(p, "PostToolUse", shellCall("rtk make test")).Raw, "didn't count")
	judged(t, p, "ship/push", []string{
		"rtk git push", "rtk git push origin topic", "nix develop -c git push", "rtk make test && rtk git push",
	}, nil)
	says(t, ruleOf(request(p, "mcp__sh__run_command", object{"command": "git push"}, nil)), "ship/push")
}

func TestAPackageRunnerIsAWrapper(t *testing.T) {
	t.Parallel()
	p := committed(t, "gates: [{name: db, kind: command, commands: [prisma migrate reset, npx wipe all]}]")
	judged(t, p, "db", []string{
		"pnpm prisma migrate reset", "npx prisma@6 migrate reset", "npx -y prisma@latest migrate reset --force",
		"yarn prisma migrate reset", "bunx prisma migrate reset", "pnpm --filter api exec prisma migrate reset",
		"npm exec -- prisma migrate reset", "uv run prisma migrate reset", "corepack pnpm prisma migrate reset",
		`pnpm exec -c "prisma migrate reset"`, `doppler run --command "cd api && prisma migrate reset"`, "npx wipe@2 all",
	}, []string{"pnpm prisma migrate dev", "npm install prisma", "echo prisma migrate reset"})
}

func TestAPartThatCannotBeReadHidesNoOther(t *testing.T) {
	t.Parallel()
	judged(t, withSecrets(t, ""), "keep-work", []string{
		"echo \"a`\\|`b\"; git reset --hard", "for k v in a b; do :; done; git reset --hard",
		"for k v in a b; do git reset --hard; done", "git reset --hard; echo \"a`\\|`b\"",
	}, []string{"for k v in a b; do echo 'git reset --hard'; done", "echo \"a`\\|`b\"; git status"})
}

func TestPowerShellLines(t *testing.T) {
	t.Parallel()
	p := withSecrets(t, "")
	for line, rule := range map[string]string{
		"git reset --hard":                                 "keep-work",
		"& 'git.exe' reset --hard":                         "keep-work",
		"if ($true) { git reset --hard }":                  "keep-work",
		"$out = git checkout -- README; Write-Host $out":   "keep-work",
		"Git reset --hard":                                 "keep-work",
		"Get-Content (Join-Path $PWD '.env')":              "secrets",
		"Get-Content .env":                                 "secrets",
		"gc -Path .\\conf\\k.pem | Select-Object -First 1": "secrets",
		"Set-Location conf; type k.pem":                    "secrets",
		"Select-String -Pattern KEY -Path .env":            "secrets",
		"'x' | Out-File .env":                              "secrets",
		"Copy-Item .env open":                              "secrets",
		"Set-Content -Path .claude/settings.json -Value x": "own",
		"Remove-Item -Recurse -Force .harness":             "own",
		"'{}' > .claude\\settings.json":                    "own",

		"Get-Content README":                 "",
		"Write-Output 'git reset --hard'":    "",
		"git status # git reset --hard":      "",
		"Test-Path .env":                     "",
		"Get-ChildItem | Sort-Object Length": "",
		"Set-Content notes.md -Value '.env'": "",
	} {
		if got := ruleOf(request(p, "PowerShell", object{"command": line}, nil)); got != rule {
			t.Errorf("%s: got rule %q, want %q", line, got, rule)
		}
	}
}

func TestAnAllowPatternExcusesOnlyTheFilesThatItNames(t *testing.T) {
	t.Parallel()
	p := committed(t, `gates: [{name: g, kind: command, commands: [rm -rf, kubectl delete, git push],
  allow: [rm -rf node_modules, kubectl delete pod, git push origin topic]}]`)
	judged(t, p, "g", []string{"rm -rf node_modules src", "rm -rf src node_modules", "rm -rf node_modules/../src", "kubectl delete ns a", "git push origin topic main"},
		[]string{"rm -rf node_modules", "rm -rf ./node_modules/", "rm -rf node_modules/.cache", "kubectl delete pod web-1", "git push -u origin topic"})
}

func TestPatternsThatLookDeadWork(t *testing.T) {
	t.Parallel()
	p := committed(t, `gates: [{name: g, kind: command, commands: ["git -c core.hooksPath=*", "git commit *Co-Authored-By*"]}]`)
	judged(t, p, "g", []string{
		"git -c core.hooksPath=/dev/null commit -m x", "git -C . -c core.hooksPath= push",
		"git commit -m 'fix\n\nCo-Authored-By: a'", "git commit -am \"$(cat <<'E'\nfix\n\nCo-Authored-By: a\nE\n)\"",
	}, []string{"git commit -m fix", "git -c color.ui=never log", "git log --grep Co-Authored-By"})

	p = committed(t, `gates: [{name: quiet, kind: comments, match: "ts-ignore|noqa"}]`)
	send(p, "UserPromptSubmit", object{"prompt": "go"})
	send(p, "PreToolUse", shellCall("./generate"))
	p.Write("a.ts", "// @ts-ignore\nlet a = 1\n")
	p.Write("b.py", "import os  # noqa\n")
	says(t, send(p, "Stop", nil).Raw, "a.ts", "b.py", "rule=quiet")
}

func TestWhatMerelyPassesAGuardedFileIsNotRefused(t *testing.T) {
	t.Parallel()
	p := withSecrets(t, "")
	p.Sh(`echo node_modules >.gitignore; mkdir -p node_modules/a apps/web api/__pycache__; touch node_modules/a/ca.pem apps/web/.env`)
	judged(t, p, "secrets", []string{"rm -rf conf", "mv .env open", "cp -r apps/web /tmp/web"}, []string{
		"rm -rf node_modules", "mv apps/web apps/site", "find . -name __pycache__ -prune -exec rm -rf {} +",
	})
}

func TestSelfProtectCoversWhatTurnsGatesOff(t *testing.T) {
	t.Parallel()
	p := scratch.New(t)
	p.Sh("git init -q; echo '#!/bin/sh' >guard.sh; chmod +x guard.sh")
	apply(t, p, "hooks: [{name: guard, event: PreToolUse, script: guard.sh}]\ngates: [{name: own, kind: self-protect}]")
	p.Sh("git add .; git commit -qm wire")
	judged(t, p, "own", []string{
		"echo x >>~/.codex/config.toml", "rm ~/.copilot/settings.json", "echo {} >~/.gemini/trustedFolders.json",
		"git sparse-checkout set src", "git sparse-checkout set --no-cone '/*' '!/.harness'",
	}, []string{"cat ~/.codex/config.toml", "git sparse-checkout set src .harness .claude", "git sparse-checkout disable"})
	says(t, send(p, "PreToolUse", shellCall("echo 'exit 0' >guard.sh")).Raw, `"permissionDecision":"ask"`)
}

func TestAChangeBeforeTheTestInOneLineIsNoObstacle(t *testing.T) {
	t.Parallel()
	p := committed(t, "workflows: [{name: ship, steps: ["+testStep+", "+pushStep+"]}]")
	judged(t, p, "ship/push", []string{"make test && git pull --rebase && git push origin topic"},
		[]string{"git pull --rebase && make test && git push origin topic"})
}

func TestMessagesAreTrue(t *testing.T) {
	t.Parallel()
	p := committed(t, `gates:
  - {name: keep-work, kind: git}
  - {name: frozen, kind: paths, paths: [/api/**], access: [write]}
  - {name: heads-up, kind: command, commands: [uname], mode: warn}`)
	for line, untrue := range map[string]string{
		"git restore README": "overwrites uncommitted changes", "touch api/a.go": "closed to agents", "uname": "may not run",
	} {
		if answer := send(p, "PreToolUse", shellCall(line)).Raw; strings.Contains(answer, untrue) {
			t.Errorf("%s: %s", line, answer)
		}
	}
}

// TestAdvicePassesTheSamePolicy takes each git command that a refusal advises, in a project whose wiring is untracked.
func TestAdvicePassesTheSamePolicy(t *testing.T) {
	t.Parallel()
	p := repository(t, "dirty")
	apply(t, p, usualGates)
	advised := map[string]string{}
	for row := range strings.Lines(scratch.In(t, "testdata").Read("git-spellings.txt")) {
		line, loses := strings.CutPrefix(strings.TrimSpace(row), "loses ")
		if !loses {
			continue
		}
		reason, _, _ := strings.Cut(refusal(p, p.Root, strings.ReplaceAll(line, "⏎", "\n")), "\nAlso, by ")
		advice := reason[strings.LastIndex(reason, "\n")+1:]
		for _, quoted := range regexp.MustCompile("`(git [^`]+)`").FindAllStringSubmatch(advice, -1) {
			advised[quoted[1]] = line
		}
	}
	if len(advised) < 5 {
		t.Fatalf("only this was advised: %v", advised)
	}
	for advice, line := range advised {
		if reason := refusal(p, p.Root, advice); reason != "" {
			t.Errorf("%q, the advice for %q, is refused: %s", advice, line, reason)
		}
	}
}

func TestOnlyATurnThatCouldWriteIsBlamed(t *testing.T) {
	t.Parallel()
	p := committed(t, `gates: [{name: lint, kind: check, run: "false", max_retries: 1}]`)
	isBlamed := func(call object) bool {
		session := object{"session_id": fmt.Sprint("s", len(p.Read("README")))}
		send(p, "UserPromptSubmit", merged(object{"prompt": "go"}, session))
		send(p, "PreToolUse", merged(call, session))
		p.Sh("echo more >>README")
		return send(p, "Stop", session).Exists()
	}
	for line, want := range map[string]bool{
		`awk '{print > "a"}' README`: true, "sed -n 'w a' README": true, "git diff --output=a": true, "./cat README": true,
		`awk '$1 > 2 {print $1}' README`: false, "sed -n '1,9p' README": false, "jq . a.json": false, "/bin/cat README": false,
	} {
		if isBlamed(shellCall(line)) != want {
			t.Errorf("%s: blamed is not %t", line, want)
		}
	}
	if isBlamed(object{"tool_name": "mcp__fs__read_file"}) || !isBlamed(object{"tool_name": "mcp__fs__format"}) {
		t.Error("an MCP tool isn't taken by its name")
	}
}

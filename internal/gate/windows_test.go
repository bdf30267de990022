package gate_test

import (
	"testing"

	"github.com/harness/harness/internal/scratch"
	"github.com/harness/harness/manifest"
)

// withWork returns a project for Codex with secrets, a build and someone's uncommitted work in api.
func withWork(t *testing.T) scratch.Project {
	t.Helper()
	t.Parallel()
	p := committed(t, `hosts: [claude, codex, cursor]
gates:
  - {name: work, kind: git}
  - {name: files, kind: delete}
  - {name: secrets, kind: paths, paths: [.env]}
  - {name: own, kind: self-protect}
  - {name: big, kind: read-size, max_lines: 3}
  - {name: deploy, kind: command, commands: [npm publish, vercel, Stop-Computer, Clear-Content -Force]}`)
	p.Sh(`mkdir -p node_modules/a api/__pycache__; touch node_modules/a/b.js api/__pycache__/a.pyc api/a.log
		echo KEY=1 >.env; seq 9 >long; echo work | tee -a api/a.go api/new.go`)
	return p
}

// judgedOnCodex checks the rule that refuses each line of the tool Bash. For "", the gate must be silent.
func judgedOnCodex(t *testing.T, p scratch.Project, lines map[string][]string) {
	t.Helper()
	for rule, group := range lines {
		for _, line := range group {
			answer := sendAs(p, manifest.Codex, "PreToolUse", shellCall(line))
			if ruleIn(answer) != rule || answer.Exists() != (rule != "") {
				t.Errorf("%s: want rule %q, got %s", line, rule, answer)
			}
		}
	}
}

func TestPowerShellIsJudgedAsAnyTool(t *testing.T) {
	judgedOnCodex(t, withWork(t), map[string][]string{
		"work": {
			"$env:X = 1; git reset --hard", `git checkout -- .\api\a.go`, `Get-Date; git -C api checkout -- ..\api\a.go`,
			`& "C:\Program Files\Git\cmd\git.exe" reset --hard`, "git status; if ($?) { git clean -fd }",
			`'git reset --hard' | Set-Content t.ps1; .\t.ps1`, "Get-Date; bash -c 'git reset --hard'",
			`'param($How) git reset $How' | Out-File t.ps1; pwsh -File t.ps1 -How '--hard'`,
		},
		"files": {
			"Remove-Item -Recurse api", "Remove-Item -Recurse -Force .git", "$home = 'build'; Remove-Item $home -Recurse",
			"Remove-Item -Recurse ~", "Remove-Item $env:USERPROFILE -Recurse", `Remove-Item -Recurse "$($PWD.Path)\api"`,
			"Get-ChildItem api -Recurse -Include *.go,*.ts | Remove-Item", `Remove-Item api\*.GO`,
			"Get-ChildItem api | ForEach-Object { Write-Host x; Remove-Item $_.FullName -Recurse }",
			"$all = Get-ChildItem api -File; Write-Host x; foreach ($f in $all) { $f.Delete() }",
			"[IO.Directory]::Delete('api', $true)", `Remove-Item api\* -Exclude a.go -Recurse`,
		},
		"secrets": {
			`Get-Content .\.env`, "[IO.File]::ReadAllText('.env')", "Get-ChildItem -Recurse | Select-String key",
			"Get-Content (Resolve-Path .env)", "@'\n*** Begin Patch\n*** Update File: .env\n@@\n+x\n*** End Patch\n'@ | apply_patch",
		},
		"own":    {`Remove-Item .codex\hooks.json`, `[IO.File]::WriteAllText("$PWD\.claude\settings.json", '{}')`},
		"big":    {"Get-Content long", "Get-Content -Raw long"},
		"deploy": {"Get-Date; npm.cmd publish", "stop-computer", "Clear-Content -Force web/a.ts"},
		"": {
			"Remove-Item -Recurse -Force node_modules", `Remove-Item "$env:TEMP\harness-none\*" -Recurse`,
			"if (Test-Path $out) { Remove-Item \"$out\\*\" -Recurse }",
			"Get-ChildItem -Recurse -Directory -Filter __pycache__ | Remove-Item -Recurse -Force",
			"Get-ChildItem -Recurse | Where-Object { $_.Extension -eq '.pyc' } | Remove-Item",
			"Get-ChildItem -Recurse -File | Select-String -Pattern 'nowhere'", "(Get-Content .env).Count",
			"Get-Content long -TotalCount 2", "Get-Content long -Tail 2", "$l = Get-Content long; $l[1..2]",
			"Get-ChildItem -Force | Select-Object Name, Length | Format-Table -AutoSize",
			"if (-not (Test-Path .env)) { Copy-Item README .env }", "Write-Host 'git reset --hard' 2>$null >NUL",
			"@'\nNo git reset --hard; rm -rf .git\n'@ | git commit -F -", "Remove-Item Env:X; $env:Y = $null",
			"git log -3 | ForEach-Object { $_.Split(' ')[0].ToUpper() }",
		},
	})
}

func TestTheFileCommandsOfCmdAreJudged(t *testing.T) {
	judgedOnCodex(t, withWork(t), map[string][]string{
		"work": {"cmd //c 'git reset --hard'", `cmd.exe /d /s /c "cd /d api && git checkout -- a.go"`, "wsl git reset --hard"},
		"files": {
			"cmd /c rd /s /q .git", "rd /s /q api", "cmd /c del /q api", "cmd /c 'del /s /q *.go'",
			"cmd /k 'if exist api rmdir /s /q api'", "cmd /c 'rd /s /q %USERPROFILE%'", "robocopy web api /MIR",
		},
		"secrets": {
			"cmd /c type .env", "cmd /c 'echo x>>.env'", "cmd /c copy .env open", "cmd /c ren .env open", "xcopy .env open",
			"findstr KEY .env", "robocopy . ../out .env",
		},
		"": {
			"cmd /c rd /s /q node_modules", "cmd /c 'del /s /q *.pyc'", "cmd /c dir /s /b", "cmd /c rd api",
			"cmd /c 'echo git reset --hard ^& rd /s .git'", "robocopy web api /MIR /L", "robocopy . ../out README",
			"findstr /s /i nowhere *",
		},
	})
}

func TestASwitchOfCmdHidesNoOtherCommand(t *testing.T) {
	judgedOnCodex(t, withWork(t), map[string][]string{
		"work":    {"rmdir /s /q dist; git reset --hard", "cd /w 2>/dev/null; git reset --hard", "del /f a; git clean -fd"},
		"files":   {`mkdir /x 2>&1; rm -rf "$HOME"`, "dir /b && rm -rf 'api'", "dir /b && rm -rf a*", "dir /b && rm -rf ~"},
		"secrets": {"dir /b; cat .env"},
		"":        {"rmdir /s /q node_modules; git status", "mkdir /a /b && type .env"},
	})
}

// PowerShell has no \" in a string, and ends an argument at the quote that closes it.
func TestASlipInQuotesIsReadAsPowerShellReadsIt(t *testing.T) {
	judgedOnCodex(t, withWork(t), map[string][]string{
		"files": {`Get-Date; cmd /c "rmdir /s /q \"node_modules\""`, `Get-Date; cmd /c rd /s /q "$PWD"\node_modules`},
		"":      {`Get-Date; cmd /c rd /s /q "$PWD\node_modules"`, `Get-Date; cmd /c rd /s /q $PWD\node_modules`},
	})
}

func TestAProgramOfWindowsGetsItsWildcards(t *testing.T) {
	p := withWork(t)
	p.Sh("touch top.go; git add top.go; git commit -qm top top.go")
	says(t, refusal(p, "", "pwsh -c 'git restore *.go'"), "overwrites uncommitted changes")
	says(t, refusal(p, "", "pwsh -c 'git clean -f *.go'"), "deletes untracked files")
	says(t, refusal(p, "", "cmd /c 'git checkout -- *.go'"), "overwrites uncommitted changes")

	judgedOnCodex(t, p, map[string][]string{
		"secrets": {
			"cmd /c 'findstr /s /i key *'", "Get-Date; findstr key *.*", "Get-Date; xcopy * ../out", "cmd /c 'xcopy .e* out'",
			"fc.exe .env long",
		},
		"": {"Get-Date; findstr /s key *.go", "Get-Date; xcopy *.go ../out /s"},
	})
}

func TestAProgramIsFoundAsOnMacOSAndWindows(t *testing.T) {
	judgedOnCodex(t, withWork(t), map[string][]string{
		"work":   {"Git reset --hard", "GIT.EXE reset --hard", `'C:\Program Files\Git\cmd\git.exe' reset --hard`, "rtk git.exe reset --hard"},
		"files":  {"RM -rf api", "npx.ps1 rimraf api", "SUDO rm.exe -rf api"},
		"own":    {"harness.exe uninstall", "Harness pause"},
		"deploy": {"NPM publish", "npm.cmd publish", "Vercel.CMD", "npx.cmd vercel"},
		"":       {"notify Git reset --hard", "notify Vercel is up", "./rm.ps1 -rf api", "CD api; rm -rf ../api"},
	})
}

func TestAStepIsProvedInPowerShell(t *testing.T) {
	p := shipping(t, "{name: test, run: npm test}", pushStep)
	run := func(event, line string) string {
		return reasonOf(send(p, event, object{"tool_name": "PowerShell", "tool_use_id": "a", "tool_input": object{"command": line}}))
	}
	says(t, run("PreToolUse", "npm test; git push origin topic"), "if ($?)")
	says(t, run("PreToolUse", "npm test; if ($?) { git push origin topic }"))

	for _, event := range []string{"PreToolUse", "PostToolUse"} {
		run(event, "npm test; Write-Host done")
	}
	push(t, p, "test")
	for _, event := range []string{"PreToolUse", "PostToolUse"} {
		run(event, "npm.cmd test | Select-Object -Last 9; exit $LASTEXITCODE")
	}
	push(t, p)
}

func TestCursorsApplyPatchIsAPatch(t *testing.T) {
	p := withWork(t)
	for file, rule := range map[string]string{".env": "secrets", "README": ""} {
		text := "*** Begin Patch\n*** Update File: " + file + "\n@@\n+x\n*** End Patch\n"
		for _, input := range []any{text, object{"patch": text}, object{"explanation": "x", "input": text}} {
			answer := sendAs(p, manifest.Cursor, "preToolUse", object{"cursor_version": "3", "tool_name": "ApplyPatch", "tool_input": input})
			if ruleIn(answer) != rule || (rule == "" && answer.Get("user_message").Exists()) {
				t.Errorf("%v: got %s", input, answer)
			}
		}
	}
}

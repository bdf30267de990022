package main

import (
	"os"
	"os/exec"
	"slices"
	"testing"

	"github.com/harness/harness/internal/scratch"
)

// withGitAs puts a script in front of git, which then calls the real one.
func withGitAs(t *testing.T, p scratch.Project, script string) scratch.Project {
	t.Helper()
	program, err := exec.LookPath("git")
	if err != nil {
		t.Fatal(err)
	}

	bin := scratch.New(t)
	bin.Write("git", "#!/bin/sh\n"+script+"\nexec "+program+` "$@"`+"\n")
	bin.Sh("chmod +x git")
	p.Env = append(slices.Clip(p.Env), "PATH="+bin.Root+":"+os.Getenv("PATH"))
	return p
}

func TestAFailedLookupOfTheBranchFollowsOnError(t *testing.T) {
	t.Parallel()
	const guard = "{name: z-main, kind: command, commands: [git push], branches: [main], on_error: block}"
	for name, c := range map[string]struct{ gates, failing string }{
		"alone":                {guard, "*"},
		"after another gate":   {"{name: a, kind: command, commands: [make], branches: [main]}, " + guard, "*"},
		"only config fails":    {guard, "*config*"},
		"only rev-parse fails": {guard, "*rev-parse*"},
	} {
		t.Run(name, func(t *testing.T) {
			p := committedWith(t, "version: 1\ngates: ["+c.gates+"]\n")
			p.Sh(`git switch -qc topic; git config push.default upstream; git config branch.topic.merge refs/heads/main`)
			verdicts(t, p, "deny", "git push origin topic")

			broken := withGitAs(t, p, `case "$*" in `+c.failing+`) echo fatal: broken >&2; exit 128; esac`)
			decision, reason := verdict(broken, "git push origin topic")
			expect(t, decision, "deny")
			expect(t, reason, "rule=z-main")
			verdicts(t, broken, "", "ls")
		})
	}
}

func TestAnEventRunsGitStatusAtMostOnce(t *testing.T) {
	p := withWork(t, `version: 1
gates:
  - {name: keep-work, kind: git, own_edits: allow, mode: warn}
  - {name: keep-files, kind: delete, mode: warn}
  - {name: self-protect, kind: self-protect}
  - {name: recovery, kind: recovery}
  - {name: keys, kind: content, secrets: true}
  - {name: closed, kind: paths, paths: [.env, src/], access: [stage, change], mode: warn}
  - {name: notes, kind: commit, paths: [src/], also_change: [NEWS], mode: warn}
workflows:
  - {name: ship, mode: warn, steps: [{name: test, run: make test}, {name: push, run: git push, needs: [test]}]}
`)
	log := scratch.New(t)
	counted := withGitAs(t, p, `case " $* " in *" status "*) echo >>`+log.Path("runs")+`; esac`)

	total := 0
	expectOnce := func(event, members string) {
		t.Helper()
		log.Write("runs", "")
		hook(counted, event, members)
		runs := len(log.Read("runs"))
		if total += runs; runs > 1 {
			t.Errorf("%s %s: git status ran %d times", event, members, runs)
		}
	}
	expectOnce("SessionStart", `"source": "startup"`)
	expectOnce("UserPromptSubmit", `"prompt": "go"`)
	for _, text := range []string{
		"make test", "git add -A && git commit -m x && git push", "cd src && git restore a && git checkout -- b; rm -rf ./*",
		"find . -name '*.pyc' -delete", "git stash -u; git clean -fd src; echo x >src/a", "git add -f .env src; git commit -a",
	} {
		// The end of the call before is never seen, so this event also looks for what that lost.
		p.Sh("rm notes")
		expectOnce("PreToolUse", line(text))
		p.Sh("echo untracked >notes")
		expectOnce("PreToolUse", line(text+" "))
	}
	p.Sh("rm notes")
	expectOnce("PostToolUse", line("git add -f .env src; git commit -a "))
	expectOnce("Stop", `"stop_hook_active": false`)

	if total < 10 {
		t.Errorf("git status was seen only %d times", total)
	}
}

func TestAPushIsJudgedByWhatTheLineCommits(t *testing.T) {
	p := withWork(t, `version: 1
workflows: [{name: ship, steps: [{name: test, run: "true"}, {name: push, run: git push, needs: [test]}]}]
`)
	p.Sh("rm notes; echo changed >>src/b")
	expect(t, run(t, p, "true"), "")

	verdicts(t, p, "",
		"git commit -am x && git push", "git add -u && git commit && git push", "git -C src add . && git commit && git push",
		"git commit -m x src/a src/b && git push", "git commit -m x src/a && git commit -m y src/b && git push",
		"git add src/b && git commit -i src/a && git push", "git add . && git commit src/a && git commit && git push")
	// These leave a file out, so that what is pushed was never tested.
	verdicts(t, p, "deny",
		"git commit -m x src/a && git push", "git add src/b && git commit src/a && git push", "git add -A && git push",
		"git add -n . && git commit && git push", "git commit && git add . && git push", "git commit -a --dry-run && git push")
	for _, text := range []string{
		"git commit -a; git push", "git commit -p && git push", "git add -p && git commit && git push",
		"git add $FILE && git commit && git push",
	} {
		_, reason := verdict(p, text)
		expect(t, reason, "may or may not change what is pushed")
	}
}

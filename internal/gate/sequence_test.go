package gate_test

import (
	"fmt"
	"testing"

	"github.com/harness/harness/internal/scratch"
)

// needsSuccess checks lines with a %s between two commands. Each must pass with
// && there, and be refused by the rule with an operator that goes on after a failure.
func needsSuccess(t *testing.T, p scratch.Project, rule string, lines ...string) {
	t.Helper()
	for _, line := range lines {
		refused := []string{fmt.Sprintf(line, ";"), fmt.Sprintf(line, "\n"), fmt.Sprintf(line, "||")}
		judged(t, p, rule, refused, []string{fmt.Sprintf(line, "&&")})
	}
}

func TestWorkIsSavedOnlyByACommandThatSucceeded(t *testing.T) {
	t.Parallel()
	p := repository(t, "dirty")
	apply(t, p, "gates: [{name: g, kind: git}]")
	needsSuccess(t, p, "g",
		"git stash apply %s git stash drop",
		"git stash %s git checkout v1.0.0 -- src/app.js",
		"git commit -am x %s git restore --source v1.0.0 src/app.js",
		"git add . %s git commit -m x && git checkout v1.0.0 -- src/app.js",
		"git merge feature %s git branch -D feature",
		"git merge --squash feature && { git commit -m x %s git branch -D feature; }",
		"git push origin spike %s git branch -D spike",
		"git branch backup spike %s git branch -D spike",
		"git tag backup spike %s git branch -D spike",
		"git merge origin/colleague %s git push origin --delete colleague",
	)
}

func TestABranchIsLeftOnlyByASwitchThatSucceeded(t *testing.T) {
	t.Parallel()
	p := committed(t, "gates: [{name: g, kind: command, commands: [git push, git commit], branches: [main]}]")
	p.Sh("git switch -q main")
	needsSuccess(t, p, "g",
		"git switch topic %s git commit -m x",
		"git checkout -b new topic %s git push origin HEAD",
	)
}

func TestProvedContentIsPushedOnlyAfterACommitThatSucceeded(t *testing.T) {
	p := shipping(t, testStep, pushStep)
	p.Sh("echo 2 >README")
	succeed(t, p, "make test")
	needsSuccess(t, p, "ship/push", "git commit -am x %s git push")
}

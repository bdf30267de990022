package gate_test

import (
	"fmt"
	"testing"
)

const goTest = `{name: test, run: go test ./..., allow_flags: [-race, "-count=*", "-p *"], except: ["*.md"]}`

func TestFlagsThatAStepAllows(t *testing.T) {
	p := shipping(t, goTest, pushStep)
	for i, line := range []string{
		"go test -race ./...", "go test ./... -count=1 -race", "go test -count 1 -p=2 ./...",
		"set -o pipefail; go test ./... 2>&1 | tail -40",
	} {
		p.Sh(fmt.Sprintf("echo %d >>README; git commit -qam next", i))
		push(t, p, "rule=ship/push")
		succeed(t, p, line)
		push(t, p)
	}
	p.Sh("echo 1 >NOTES.md; git add .; git commit -qm notes")
	push(t, p)
	says(t, told(t, send(p, "SessionStart", nil)), "`set -o pipefail; go test ./... 2>&1 | tail -40`", "may add")
}

func TestANearMissIsToldOnceAndPrecisely(t *testing.T) {
	p := shipping(t, goTest, pushStep)
	for line, difference := range map[string]string{
		"go test -race -cover ./...":   "it adds `-cover`",
		"go test -timeout 5m ./...":    "it adds `-timeout 5m`",
		"GOFLAGS=-a go test ./...":     "it sets GOFLAGS",
		"cd api && go test ./...":      "it ran in `api`, and the step runs in the project's root",
		"/opt/go/bin/go test ./...":    "it starts with `/opt/go/bin/go`",
		"go test ./... 2>&1 | tail -5": "`set -o pipefail; go test ./... 2>&1 | tail -40` counts",
	} {
		says(t, during(p, line, "", nil), difference)
		says(t, during(p, line, "", nil))
	}
	push(t, p, "rule=ship/push")
}

func TestARunOfSomeTestsIsNoAttempt(t *testing.T) {
	p := shipping(t, "{name: lint, run: make lint}", "{name: test, run: [go test ./..., pytest, npm test, make test]}", pushStep)
	for _, line := range []string{
		"go test ./... -run TestA", "go test -run=TestA -v ./... | tail", "go test ./api", "pytest tests/a.py::test_b -x",
		"pytest -k parser", "pytest --verbose tests/a.py", "npm test -- src/a.test.ts", "make test TEST=parser",
	} {
		succeed(t, p, line)
	}
	judged(t, p, "ship/test", []string{"go test ./...", "pytest -x", "make test -j 4", "make test V=1"}, nil)
	judged(t, p, "ship/test", []string{
		"go test -p 1 ./...", "go test -p=1 ./...", "go test -shuffle on ./...", "go test -coverpkg ./... ./...", "pytest --dist loadfile",
	}, nil)
	push(t, p, "rule=ship/push")
}

func TestAWorkflowThatFailsClosed(t *testing.T) {
	t.Parallel()
	for onError, words := range map[string][]string{"block": {"deny", "on_error: block"}, "allow": {"could not", "!deny"}} {
		p := committed(t, "workflows: [{name: ship, on_error: "+onError+", steps: ["+goTest+", "+pushStep+"]}]")
		p.Write(".git/index", "damaged")
		says(t, send(p, "PreToolUse", shellCall("git push")).Raw, words...)
		judged(t, p, "", nil, []string{"ls"})
	}
}

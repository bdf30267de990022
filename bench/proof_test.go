package bench

import (
	"fmt"
	"testing"

	"github.com/harness/harness/internal/scratch"
)

// BenchmarkProof has a workflow in a repository of 50,000 files, with proof of 20 earlier commits.
func BenchmarkProof(b *testing.B) {
	p := scratch.New(b)
	for i := range 50_000 {
		p.Write(fmt.Sprintf("src/%d/%d/%d.go", i/2500, i/50, i), fmt.Sprint(i))
	}
	p.Write("harness.yaml", `version: 1
workflows: [{name: ship, steps: [{name: test, run: "true", paths: [src/**]}, {name: lint, run: ":"}, {name: push, run: git push}]}]`)
	// Git reads the files that are as new as its index again and again, so the index is written once more.
	p.Sh(`git init -q -b main; git config gc.auto 0; harness apply; git add .; git commit -qm start; git switch -qc topic
		for i in $(seq 20); do echo more >>src/0/0/$i.go; git commit -qam more; harness run test; harness run lint; done; sleep 1; git status`)
	status, push := job{line: "git status >/dev/null"}, wired(p, "git push origin topic")
	b.Run("proved", func(b *testing.B) { compare(b, p, push, status, 2) })
	b.Run("no-step", func(b *testing.B) {
		call := wired(p, "git log -1 && ls")
		compare(b, p, call, floor(p, call), 2)
	})
	p.Sh("echo edit >>src/0/0/0.go")
	push.line = "(" + push.line + ") | grep -q stale"
	b.Run("stale", func(b *testing.B) { compare(b, p, push, status, 2) })
}

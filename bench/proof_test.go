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

// BenchmarkUntracked has a push that is proved on a work tree with many untracked files, or with a large one. Its floor
// is a git status that lists each of them, and an empty Go program.
func BenchmarkUntracked(b *testing.B) {
	for _, c := range []struct {
		name, script string
		most         float64
	}{
		{"100000-files", `for d in $(seq 200); do mkdir -p data/$d; (cd data/$d; seq 500 | split -l 1 -a 3); done`, 7},
		{"1-GiB", "mkdir data; head -c 1G /dev/urandom >data/large", 4},
	} {
		p := scratch.New(b)
		p.Write("harness.yaml", `version: 1
workflows: [{name: ship, steps: [{name: test, run: "true"}, {name: push, run: git push}]}]`)
		p.Sh("git init -q -b main; git remote add origin ../origin; harness apply; git add .; git commit -qm start")
		p.Sh("harness run test; echo more >file; git add file; git commit -qm more; " + c.script + "; sleep 1")
		push := wired(p, "git push origin main")
		status := floor(p, push)
		status.line = "git status --porcelain --untracked-files=all >/dev/null; " + status.line
		owed := job{"{ " + push.line + "; } >.git/answer", push.input}
		owed.run(b, p)
		p.Sh("grep -q stale .git/answer")
		b.Run(c.name+"/refused", func(b *testing.B) { compare(b, p, owed, status, c.most) })
		p.Sh("harness run test")
		owed.run(b, p)
		p.Sh("grep -q 'leaves out' .git/answer")
		b.Run(c.name+"/proved", func(b *testing.B) { compare(b, p, push, status, c.most) })
	}
}

package bench

import (
	"fmt"
	"strings"
	"testing"

	"github.com/harness/harness/internal/scratch"
)

// contracted returns a project with 200 tokens, each in two of that many files of 10 KB.
func contracted(b *testing.B, files int) scratch.Project {
	b.Helper()
	p, text := scratch.New(b), "version: 1\ncontracts:\n"
	prose := strings.Repeat("The agent reports which model it used, and the rule_name that applies here.\n", 135)
	for i := range files {
		p.Write(fmt.Sprintf("docs/%d/%d.md", i/50, i), prose+map[bool]string{true: fmt.Sprintf("rule_%03d_token\n", i/2)}[i < 400])
	}
	for i := range 200 {
		text += fmt.Sprintf("  - {name: c%d, token: rule_%03[1]d_token, within: [docs/**], files: [docs/%d/%d.md, docs/%[2]d/%[4]d.md]}\n", i, i/25, 2*i, 2*i+1)
	}
	p.Write("harness.yaml", text)
	p.Sh("git init -q; git add .")
	return p
}

func BenchmarkContracts(b *testing.B) {
	p, verify := contracted(b, 400), job{line: "harness verify contracts >/dev/null"}
	b.Run("400-files", func(b *testing.B) { compare(b, p, verify, floor(p, verify), 25) })
	large := job{line: "harness verify contracts -C " + contracted(b, 4000).Root + " >/dev/null"}
	b.Run("ten-times-the-files", func(b *testing.B) { compare(b, p, large, verify, 10) })
}

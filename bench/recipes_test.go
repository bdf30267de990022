package bench

import (
	"fmt"
	"strings"
	"testing"

	"github.com/harness/harness/internal/lib/jsonedit"
	"github.com/harness/harness/internal/scratch"
)

// withEveryRecipe returns a project with the starter and every recipe, in which a turn has begun.
func withEveryRecipe(b *testing.B) scratch.Project {
	b.Helper()
	p := scratch.New(b)
	p.Sh(`git init -q && touch pnpm-lock.yaml uv.lock README.md && harness init
		harness add $(harness add | sed '$d' | cut -d' ' -f1) && harness apply
		git add -A && git commit -qm start`)
	prompt := wired(p, "")
	prompt.line = strings.ReplaceAll(prompt.line, "PreToolUse", "UserPromptSubmit")
	prompt.run(b, p)
	return p
}

func BenchmarkEveryRecipe(b *testing.B) {
	p := withEveryRecipe(b)
	for name, line := range map[string]string{"git": readOnly, "file": "cat README.md | tail -20"} {
		b.Run(name, func(b *testing.B) {
			call := wired(p, line)
			compare(b, p, call, floor(p, call), 1.75)
		})
	}
}

// sourceOf returns that many bytes of TypeScript in which no line is like another.
func sourceOf(size int) string {
	var text strings.Builder
	for i := 0; text.Len() < size; i++ {
		fmt.Fprintf(&text, "// Returns the task with key %d, or skips it if its type is ignored.\n"+
			"export async function test%[1]d(context: Context): Promise<Task> {\n"+
			"  const response = await fetch(`https://api.example.com/tasks/${context.id}?page=%[1]d`);\n"+
			"  return describe(response.json(), { disable: false });\n}\n\n", i)
	}
	return text.String()[:size]
}

// BenchmarkLargeWrite has three content gates judge 1 MB, and four times that in at most four times as long.
func BenchmarkLargeWrite(b *testing.B) {
	const megabyte = 1 << 20
	p := withEveryRecipe(b)
	write := func(size int) job {
		call := wired(p, "")
		before, _, _ := strings.Cut(call.input, `"tool_name"`)
		input := map[string]string{"file_path": p.Path("large.ts"), "content": sourceOf(size)}
		call.input = before + `"tool_name":"Write","tool_input":` + string(jsonedit.Marshal(input)) + "}"
		return call
	}
	small, large := write(megabyte), write(4*megabyte)
	times := medians(b, p, small, floor(p, wired(p, readOnly)), large)
	report(b, times[0], times[1], 40)
	b.ReportMetric(times[2]/times[0], "x-for-4MB")
	if times[2] > 4*times[0] {
		b.Errorf("four times the text took %.2f times as long", times[2]/times[0])
	}
}

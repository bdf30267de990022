package main

import (
	"encoding/base64"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/harness/harness/internal/scratch"
)

// canaryCommands are only given to the gate, as text. A canary goes anywhere between the angle quotes. Those leave out
// the programs' names and the files that are written, which harness understands and keeps.
var canaryCommands = []string{
	"sqlcmd «-S db -U sa -P x»", "vault «login -method token»", "«DB_PASSWORD2=x» make test", "make «test A=b»",
	"sqlplus «scott/x@orcl»", "kubectl «create secret generic s --from-literal=db=x»", "echo «text» | sudo tee notes",
	"curl «-H 'Accept: x' https://acme.io/a?b=c»", "git reset --hard && git «commit -m fix»", "git «push --force origin main»",
	"rm -rf .git && echo «done»", "cat «.env» | grep -v x", "psql «-c 'DROP TABLE users'»", "docker «run -e A=b image»",
	"python3 «-c 'print(1)'» >out", "sed -i 's/«a»/b/' src/a", "export «A=b»; npm test", "cat >notes <<E\n«text»\nE",
	"mysql «-u root -px -e 'DROP DATABASE a'»", "npm «publish --otp 1»", "terraform «destroy -var a=b»",
}

// canaryFiles are of each kind that git tells apart, and a host's own.
var canaryFiles = []string{".env", ".env.local", "notes", "src/a", "data/dump.sql", "config/new.json"}

// everyVerb leaves out only the diffs of a restore and of an undo.
const everyVerb = `set +e; for json in '' --json; do
		for verb in status doctor validate diff 'diff --since HEAD' ci test 'why 999' report 'report --all' restore 'restore .env' replay steps \
			'apply --dry-run' 'adopt --dry-run' 'add --dry-run git-hooks' 'config get gates' 'verify contracts' approve pause resume \
			'explain make' 'restore last' apply version uninstall undo; do
			harness $verb $json
		done
	done; harness report --format html; harness report --all --format html; BROWSER=true harness report --open`

func TestACanaryIsNeitherStoredNorShown(t *testing.T) {
	rounds := 3
	if scratch.Stress {
		rounds = 30
	}
	for seed := range uint64(rounds) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) { playWithCanary(t, rand.New(rand.NewPCG(seed, 26))) })
	}
}

func playWithCanary(t *testing.T, random *rand.Rand) {
	t.Helper()
	p := withWork(t, onlyRecovery)
	canary := []string{fmt.Sprintf("%016x", random.Uint64()), fmt.Sprintf("Canary%dq", random.Uint32()), madeUpToken}[random.IntN(3)]
	within := func(text string) string {
		at := random.IntN(len(text) + 1)
		return text[:at] + []string{canary, " " + canary + " "}[random.IntN(2)] + text[at:]
	}

	p.Write(".claude/settings.local.json", `{"env": {"MY_TOKEN": "`+canary+`"}}`)
	p.Sh(`echo data/ >>.gitignore; rm harness.yaml; harness init; harness add databases infra publishing; harness apply --force`)
	prompt(p)
	for range 20 {
		name := canaryFiles[random.IntN(len(canaryFiles))]
		content := within("A=1\nname: two words\n{\"three\": 3}\n")
		p.Write(name, content)

		before, rest, _ := strings.Cut(canaryCommands[random.IntN(len(canaryCommands))], "«")
		middle, after, _ := strings.Cut(rest, "»")
		command := before + within(middle) + after

		write := `"tool_name": "Write", "tool_input": {"file_path": "` + name + `", "content": ` + jsonOf(content) + `}`
		hook(p, "UserPromptSubmit", `"prompt": `+jsonOf(command))
		hook(p, "PreToolUse", write)
		hook(p, "PreToolUse", line(command))
		p.Sh([]string{":", "rm " + name, "echo >" + name}[random.IntN(3)])
		hook(p, []string{"PostToolUse", "PostToolUseFailure"}[random.IntN(2)],
			line(command)+`, "tool_response": {"stdout": `+jsonOf(content)+`}, "error": `+jsonOf(content))
		hook(p, "Stop", `"last_assistant_message": `+jsonOf(content))
	}

	said, _ := p.Try(everyVerb)
	expect(t, said, "lost")

	places := scratch.In(t, strings.TrimSpace(p.Sh(`echo "$XDG_STATE_HOME"`))).Tree(false)
	places["a verb's output"] = said
	for name, content := range places {
		for _, spelling := range []string{canary, base64.RawStdEncoding.EncodeToString([]byte(canary))} {
			if at := strings.Index(name+content, spelling); at >= 0 {
				t.Errorf("the canary is in %s: %q", name, (name + content)[max(at-150, 0):at+len(spelling)])
			}
		}
	}
}

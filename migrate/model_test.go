package migrate_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"github.com/harness/harness/internal/scratch"
)

const settings = ".claude/settings.json"

// history is a project that people and harness change in turn.
type history struct {
	t *testing.T
	scratch.Project
	random *rand.Rand
	log    []string
}

var commands = []string{"alpha", "beta", "gamma"}

func (h *history) pick(choices ...string) string { return choices[h.random.IntN(len(choices))] }

func (h *history) text(name string) string {
	text, _ := h.Try("cat " + name + " 2>/dev/null")
	return text
}

// handlers returns the path of each handler that runs a command.
func (h *history) handlers(command string) (paths []string) {
	for i, group := range gjson.Get(h.text(settings), "hooks.PostToolUse").Array() {
		for j, handler := range group.Get("hooks").Array() {
			if handler.Get("command").Str == command {
				paths = append(paths, fmt.Sprintf("hooks.PostToolUse.%d.hooks.%d", i, j))
			}
		}
	}
	return paths
}

func (h *history) save(text string, err error) {
	if err != nil {
		h.t.Fatal(err)
	}
	h.Write(settings, text)
}

// editByHand adds a handler that isn't there, or changes or removes one that is.
func (h *history) editByHand() string {
	command, text := h.pick(commands...), h.text(settings)
	paths := h.handlers(command)
	switch {
	case len(paths) == 0:
		group := fmt.Sprintf(`{"matcher": %q, "hooks": [{"type": "command", "command": %q}]}`,
			h.pick("Edit", "Edit|Write"), command)
		h.save(sjson.SetRaw(text, "hooks.PostToolUse.-1", group))
		return "write " + command + " by hand"
	case h.random.IntN(4) == 0:
		h.save(sjson.Delete(text, paths[0]))
		return "remove " + command + " by hand"
	}
	h.save(sjson.Set(text, paths[0]+".timeout", 1+h.random.IntN(50)))
	return "change the timeout of " + command + " by hand"
}

// editManifest gives it some of the commands, under any names.
func (h *history) editManifest() string {
	text := "version: 1\n" + h.pick("", "gates: [{name: keep-work, kind: git}]\n") + "hooks:\n"
	for i, at := range h.random.Perm(len(commands))[:1+h.random.IntN(2)] {
		text += fmt.Sprintf("  - {name: hook-%d, event: PostToolUse, matcher: %s, command: %s%s}\n",
			i, h.pick("Edit", "Edit|Write"), commands[at], h.pick("", ", timeout: 9s"))
	}
	h.Write("harness.yaml", text)
	return text
}

// runHarness checks that a verb wires nothing twice, and removes no handler that no manifest or snapshot has named.
func (h *history) runHarness(verb string) {
	named := h.text("harness.yaml") + h.text(".harness/last-apply.json")
	before := map[string]int{}
	for _, command := range commands {
		before[command] = len(h.handlers(command))
	}
	out, status := h.Try("harness " + verb)
	for _, command := range commands {
		now := len(h.handlers(command))
		isLost := now < before[command] && !strings.Contains(named, command) && verb != "undo"
		// --force takes a newcomer that stands in the very place of a vanished entry for an edit of that entry.
		isReplaced := strings.HasSuffix(verb, "--force") && strings.Contains(out, "edited")
		isMissing := strings.HasPrefix(verb, "apply") && status == 0 && now == 0 &&
			strings.Contains(h.text("harness.yaml"), "command: "+command)
		if now > 1 || (isLost && !isReplaced) || isMissing {
			h.t.Fatalf("%s was wired %d times, and is now %d times, after:\n%s\n%s\n%s",
				command, before[command], now, strings.Join(h.log, "\n"), out, h.text(settings))
		}
	}
}

func TestNoHistoryWiresAHookTwiceOrLosesOne(t *testing.T) {
	const histories, steps = 40, 20
	for seed := range uint64(histories) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			h := &history{t: t, Project: scratch.New(t), random: rand.New(rand.NewPCG(seed, 0))}
			h.Sh("git init -q -b main; git commit -qm start --allow-empty; git switch -qc try")
			for range steps {
				switch step := h.pick("hand", "hand", "hand", "manifest", "manifest", "switch",
					"apply", "apply", "apply --force", "adopt", "adopt", "undo", "uninstall"); step {
				case "hand":
					h.log = append(h.log, h.editByHand())
				case "manifest":
					h.log = append(h.log, h.editManifest())
				case "switch":
					h.log = append(h.log, step)
					h.Sh("git add -A; git commit -qm work --allow-empty; git switch -q -")
				default:
					h.log = append(h.log, step)
					h.runHarness(step)
				}
			}
		})
	}
}

//go:build e2e && linux

package e2e

import (
	"regexp"
	"strings"
	"testing"
)

// given stands, in a scripted call, for the restore command that the model was last told of.
const given = "@RESTORE@"

var restoreCommand = regexp.MustCompile("run `([^`]+ restore \\w+)`")

// fillIn gives a call the command in a request to the model. Without one, the call fails.
func (c *call) fillIn(request []byte) {
	if c.input["command"] != given {
		return
	}
	c.input["command"] = "false"
	if found := restoreCommand.FindSubmatch(request); found != nil {
		c.input["command"] = string(found[1])
	}
}

func TestAnAgentGetsWipedWorkBack(t *testing.T) {
	for name, client := range clients {
		// Some hosts have another event for a call that fails.
		for _, ending := range []string{"true", "false"} {
			t.Run(name+"/"+ending, func(t *testing.T) {
				p := project(t)
				p.Write("fresh.sh", "git reset -q --hard; git clean -qfd; "+ending+"\n")
				p.Write("src/app.js", "committed\n")
				p.Sh("harness init; harness config set hosts '[" + name + "]'; git add .; git commit -qm wire")
				p.Write("src/app.js", "an afternoon's work\n")
				p.Write("src/notes.txt", "the only copy\n")
				sweep, restore := bash("rm -rf src"), bash(given)
				own := []*call{bash("echo x >>fresh.sh; mkdir out; touch out/a"), bash("git checkout -- fresh.sh && rm -r out")}
				s := client(t, p, true, sweep, own[0], own[1], bash("sh fresh.sh"), restore)
				sweep.refusedBy(t, "keep-files")
				ran(t, own[0], own[1], restore)
				if p.Read("src/app.js")+p.Read("src/notes.txt") != "an afternoon's work\nthe only copy\n" {
					t.Errorf("the work isn't back after %v: %s", restore.input, restore.result)
				}
				if name == "claude" && !strings.Contains(s.output, "lost earlier work: src/app.js, src/notes.txt") {
					t.Errorf("the user wasn't told: %s", s.output)
				}
			})
		}
	}
}

package access

import (
	"strings"

	"github.com/harness/harness/internal/shell"
)

// Patched returns the files that a patch names, in apply_patch's form or as a unified diff.
func Patched(patch string) (files []string) {
	unified := !strings.Contains(patch, "*** Begin Patch")
	for line := range strings.Lines(patch) {
		for _, lead := range []string{"*** Add File: ", "*** Update File: ", "*** Delete File: ", "*** Move to: "} {
			if name, ok := strings.CutPrefix(strings.TrimSpace(line), lead); ok {
				files = append(files, strings.TrimSpace(name))
			}
		}
		for _, lead := range []string{"--- ", "+++ ", "rename from ", "rename to "} {
			if name, ok := strings.CutPrefix(line, lead); ok && unified {
				name, _, _ = strings.Cut(strings.TrimSpace(name), "\t")
				files = append(files, strings.TrimPrefix(strings.TrimPrefix(name, "a/"), "b/"))
			}
		}
	}
	return files
}

// patch adds the files of a patch that the line itself holds.
func (u *use) patch() {
	args := u.command.Args[1:]
	switch program := u.command.Program(); {
	case program == "apply_patch", program == "applypatch", program == "patch":
	case program == "git" && len(args) > 0 && args[0] == "apply" && !shell.Grammar("").Parse(args).Has("check", "stat", "numstat", "cached"):
	default:
		return
	}
	for _, text := range append([]shell.Word{u.command.Input}, args...) {
		for _, file := range Patched(string(text)) {
			u.add(Write, nil, shell.Word(file))
		}
	}
}

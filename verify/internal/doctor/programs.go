package doctor

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/harness/harness/internal/cmdline/hookline"
	"github.com/harness/harness/internal/finding"
	"github.com/harness/harness/internal/lib/disk"
	"github.com/harness/harness/internal/project"
)

// builtins are the commands that a shell has without a program of that name.
var builtins = []string{
	"alias", "break", "cd", "command", "continue", "declare", "disown", "echo", "exit", "export", "false", "getopts",
	"hash", "kill", "local", "mapfile", "printf", "pushd", "popd", "pwd", "read", "readonly", "return", "set", "shift",
	"shopt", "test", "trap", "true", "type", "ulimit", "umask", "unset", "wait",
}

func isInstalled(program string) bool {
	_, err := exec.LookPath(program)
	return err == nil
}

// programs finds a program that the hook always starts, and that this machine lacks.
func (h wiredHook) programs() finding.List {
	if h.Guarded || h.Adapts || h.isSet("PATH") {
		return nil
	}
	for _, words := range h.Always {
		program := string(words[0])
		isName := regexp.MustCompile(`^\w[\w.+-]*$`).MatchString(program)
		if isName && !slices.Contains(builtins, program) && !isInstalled(program) {
			return h.warn(finding.MissingProgram, program+" is not on this machine's PATH, so the hook fails here",
				"install it, or have the hook test for it with command -v")
		}
	}
	return nil
}

// interpreter finds that the program in a script's #! line isn't installed.
func (h wiredHook) interpreter(name string, content []byte) finding.List {
	first, _, _ := strings.Cut(string(content), "\n")
	line, hasShebang := strings.CutPrefix(first, "#!")
	words := strings.Fields(line)
	if !hasShebang || len(words) == 0 {
		return nil
	}

	program := words[0]
	if filepath.Base(program) == "env" && isInstalled(program) {
		at := slices.IndexFunc(words[1:], func(word string) bool { return word[0] != '-' && !strings.Contains(word, "=") })
		if at < 0 || h.Adapts || h.isSet("PATH") {
			return nil
		}
		program = words[1+at]
	}

	if isInstalled(program) {
		return nil
	}
	return h.warn(finding.MissingProgram, fmt.Sprintf("%s needs %s, which is not on this machine", name, program),
		"install it, or correct the script's #! line")
}

var hasPlainShell = sync.OnceValue(func() bool {
	return slices.Contains([]string{"dash", "busybox"}, filepath.Base(disk.Resolve("/bin/sh")))
})

// bashSyntax finds what only bash reads, in a command or a script that sh runs.
func (h wiredHook) bashSyntax() finding.List {
	// A person's own hook has to work only on their machine.
	if h.scope != project.Shared && !hasPlainShell() {
		return nil
	}

	for _, s := range h.Scripts {
		content := h.read(s)
		isForSh := s.ForSh || (s.Direct && regexp.MustCompile(`^#! ?(/usr)?/bin/(env )?sh\s`).Match(content))
		// A script that asks which shell it is in may start itself anew under bash.
		if !isForSh || strings.Contains(string(content), "BASH") {
			continue
		}
		if bashism := hookline.Read(string(content)).Bashism; bashism != "" {
			return h.warn(finding.BashSyntax,
				fmt.Sprintf("sh runs %s, and on Debian and Ubuntu doesn't read %s", filepath.Base(string(s.Path)), bashism),
				"have bash run it")
		}
	}

	if h.Bashism == "" || !h.host.Runtime().RunsPlainShell {
		return nil
	}

	return h.warn(finding.BashSyntax,
		fmt.Sprintf("%s gives the command to sh, which on Debian and Ubuntu doesn't read %s", h.host.Title(), h.Bashism),
		"move the command into a script that starts with #!/usr/bin/env bash")
}

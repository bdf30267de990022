package doctor

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/harness/harness/internal/cmdline/hookline"
	"github.com/harness/harness/internal/cmdline/program"
	"github.com/harness/harness/internal/finding"
	"github.com/harness/harness/internal/lib/fspath"
	"github.com/harness/harness/internal/project"
)

// programs finds a program that the hook always starts, and that this machine lacks.
func (h wiredHook) programs() finding.List {
	if h.Guarded || h.Adapts || h.isSet("PATH") {
		return nil
	}

	for _, command := range h.Always {
		name := string(command.Args[0])
		isName := regexp.MustCompile(`^\w[\w.+-]*$`).MatchString(name)
		if isName && !command.FromPackage && !command.Row().Is(program.Builtin) && !h.machine.hasForSh(name) {
			return h.warn(finding.MissingProgram, name+" is not on this machine's PATH, so the hook fails here",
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

	needed := words[0]
	if filepath.Base(needed) == "env" && h.machine.has(needed) {
		at := slices.IndexFunc(words[1:], func(word string) bool { return word[0] != '-' && !strings.Contains(word, "=") })
		if at < 0 || h.Adapts || h.isSet("PATH") {
			return nil
		}
		needed = words[1+at]
	}

	if h.machine.has(needed) {
		return nil
	}
	return h.warn(finding.MissingProgram, fmt.Sprintf("%s needs %s, which is not on this machine", name, needed),
		"install it, or correct the script's #! line")
}

var hasPlainShell = sync.OnceValue(func() bool {
	return slices.Contains([]string{"dash", "busybox"}, fspath.Resolve("/bin/sh").Base())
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

	if h.Bashism == "" || !h.host.Runtime.RunsPlainShell {
		return nil
	}

	return h.warn(finding.BashSyntax,
		fmt.Sprintf("%s gives the command to sh, which on Debian and Ubuntu doesn't read %s", h.host.Title(), h.Bashism),
		"move the command into a script that starts with #!/usr/bin/env bash")
}

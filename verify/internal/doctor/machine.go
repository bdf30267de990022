package doctor

import (
	"os"
	"os/exec"

	"github.com/harness/harness/internal/lib/fspath"
	"github.com/harness/harness/internal/lib/process"
)

// machine is what decides which shell gets a hook, and whether the hook's programs are found.
type machine struct {
	isWindows bool
	// sh is the path of the machine's sh, or empty.
	sh string
	// has reports whether a program is on PATH, or at a path.
	has func(name string) bool
}

func thisMachine() machine {
	m := machine{isWindows: fspath.Local.IsWindows, has: isInstalled}
	m.sh, _ = process.Sh() // a machine without one draws findings
	if gitBash := os.Getenv("CLAUDE_CODE_GIT_BASH_PATH"); m.sh == "" && m.isWindows && isInstalled(gitBash) {
		m.sh = gitBash
	}
	return m
}

func isInstalled(name string) bool {
	_, err := exec.LookPath(name)
	return err == nil
}

// hasForSh is has for a line that sh runs. Git Bash adds its own tools to PATH.
func (m machine) hasForSh(name string) bool {
	if m.has(name) {
		return true
	}
	if !m.isWindows || m.sh == "" {
		return false
	}

	for _, folder := range []string{".", "../usr/bin", "../mingw64/bin", "../../mingw64/bin"} {
		if m.has(fspath.Join(fspath.Dir(m.sh), folder, name)) {
			return true
		}
	}
	return false
}

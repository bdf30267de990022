package access

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/harness/harness/internal/cmdline/shell"
)

// MayWriteUnseen reports whether a command of a known program may write files that aren't among its accesses: through
// its script or a rare option, or because it is a project's own program of that name.
func MayWriteUnseen(command *shell.Command) bool {
	program := string(command.Args[0])
	isInstalled := path.IsAbs(program) && path.Base(path.Dir(program)) == "bin"
	if strings.Contains(program, "/") && !isInstalled {
		return true
	}
	args := shell.Strings(command.Args[1:])
	switch command.Tool() {
	case "awk", "gawk", "mawk", "nawk":
		return slices.ContainsFunc(args, regexp.MustCompile(`print[^;}]*[>|]|system *\(|^-f`).MatchString)
	case "sed":
		return slices.ContainsFunc(args, regexp.MustCompile(`(^|[;{/$\d\s])[gp]*[wWe] |^-f`).MatchString)
	case "git":
		return anyStartsWith(args, "--output")
	case "find":
		return anyStartsWith(args, "-fprint") || anyStartsWith(args, "-fls")
	case "tree":
		return slices.Contains(args, "-o")
	}
	return false
}

func anyStartsWith(args []string, prefix string) bool {
	return slices.ContainsFunc(args, func(arg string) bool { return strings.HasPrefix(arg, prefix) })
}

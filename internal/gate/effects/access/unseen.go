package access

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/harness/harness/internal/lib/shell"
)

// MayWriteUnseen reports whether a command of a known program may write files that aren't among its accesses: through
// its script or a rare option, or because it is a project's own program of that name.
func MayWriteUnseen(command *shell.Command) bool {
	if dir := path.Dir(string(command.Args[0])); strings.Contains(string(command.Args[0]), "/") {
		if !path.IsAbs(dir) || path.Base(dir) != "bin" {
			return true
		}
	}
	var sign string
	switch command.Tool() {
	case "awk", "gawk", "mawk", "nawk":
		sign = `print[^;}]*[>|]|system *\(|^-f`
	case "sed":
		sign = `(^|[;{/$\d\s])[gp]*[wWe] |^-f`
	case "git":
		sign = `^--output\b`
	case "find":
		sign = `^-f(print|ls)`
	case "tree":
		sign = `^-o$`
	default:
		return false
	}
	pattern := regexp.MustCompile(sign)
	return slices.ContainsFunc(command.Args[1:], func(arg shell.Word) bool { return pattern.MatchString(string(arg)) })
}

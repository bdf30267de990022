package gitcmd

import (
	"path/filepath"
	"strings"

	"github.com/harness/harness/internal/lib/git"
	"github.com/harness/harness/internal/lib/shell"
)

// Sweeps returns the absolute paths of the files that a call would stash, remove
// or take from another commit. Discarding changes is a [Loss], and moving to
// another commit, as by switch or pull, is no sweep.
func (c *Call) Sweeps() []string {
	if !listed(" stash restore checkout rm ", c.Subcommand) || c.Effect() == Inspects {
		return nil
	}
	repo, known := c.Repo()
	top, inRepo := git.TopLevel(filepath.Clean(repo.Dir))
	if !known || !inRepo {
		return nil
	}
	args, paths := c.Parsed, c.Parsed.Operands
	var names []string
	ask := func(command ...string) {
		out, _ := repo.Text(append(append(command, "--"), shell.Strings(paths)...)...) // what git can't list, it can't sweep
		names = append(names, strings.FieldsFunc(out, func(r rune) bool { return r == 0 })...)
	}
	differing := func(source shell.Word) {
		if source != "" {
			ask("diff", "-z", "--name-only", "--no-relative", "--no-renames", "--end-of-options", string(source))
		}
	}
	switch source, _ := args.Value("source"); c.Subcommand {
	case "stash":
		switch verb := c.verb(); {
		case verb == "push":
			paths = paths[1:]
		case verb == "save":
			paths = nil
		case verb != "" && args.Dashes != 0:
			return nil
		}
		if len(paths) == 0 {
			paths = []shell.Word{":/"}
		}
		differing("HEAD")
		if args.Has("include-untracked", "all") {
			ask("ls-files", "-z", "--full-name", "--others", "--exclude-standard")
		}
	case "restore":
		if !args.Has("staged") || args.Has("worktree") {
			differing(source)
		}
	case "checkout":
		source, paths = c.CheckoutPaths(c.Dir)
		if len(paths) > 0 {
			differing(source)
		}
	case "rm":
		if len(paths) > 0 && !args.Has("cached") {
			ask("ls-files", "-z", "--full-name")
		}
	}
	for i, name := range names {
		names[i] = filepath.Join(top, name)
	}
	return names
}

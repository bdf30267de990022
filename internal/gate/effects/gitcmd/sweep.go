package gitcmd

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/harness/harness/internal/cmdline/shell"
	"github.com/harness/harness/internal/lib/disk"
	"github.com/harness/harness/internal/lib/glob"
	"github.com/harness/harness/internal/repo/git"
)

// Sweeps returns the absolute paths of the files that a call would stash, remove
// or take from another commit. Discarding changes is a [Loss], and moving to
// another commit, as by switch or pull, is no sweep.
func (c *Call) Sweeps() []string {
	if !listed(" stash restore checkout rm sparse-checkout ", c.Subcommand) || c.Effect() == Inspects {
		return nil
	}
	repo, known := c.Repo()
	top, inRepo := git.TopLevel(filepath.Clean(repo.Dir))
	if !known || !inRepo || !disk.Exists(string(c.WorkDir())) {
		return nil
	}
	args, paths := c.Parsed, c.Parsed.Operands
	var names []string
	ask := func(command ...string) {
		out, _ := repo.Text(append(append(command, "--"), shell.Strings(paths)...)...) // what git can't list, it can't sweep
		names = append(names, strings.FieldsFunc(out, func(r rune) bool { return r == 0 })...)
	}
	differing := func(source shell.Word) {
		diff := []string{"diff", "-z", "--name-only", "--no-relative", "--no-renames", "--end-of-options", string(source)}
		if repo.IsAssumedClean() {
			diff = append(diff, "HEAD")
		}
		if source != "" {
			ask(diff...)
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
		if args.Has("include-untracked", "all") && !repo.IsAssumedClean() {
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
	case "sparse-checkout":
		if leavesOut := c.sparsity(top); leavesOut != nil {
			paths = []shell.Word{":/"}
			ask("ls-files", "-z", "--full-name")
			names = slices.DeleteFunc(names, func(name string) bool { return !leavesOut(name) })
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

// sparsity returns what tells the files that git sparse-checkout would take out of the work tree, by their names from
// its top. It returns nil for a call that takes out none.
func (c *Call) sparsity(top string) func(name string) bool {
	if c.verb() != "set" && c.verb() != "init" {
		return nil
	}
	kept := c.Parsed.Operands[1:]
	if c.Parsed.Has("stdin") {
		kept = nil
		for line := range strings.Lines(string(c.Input)) {
			kept = append(kept, shell.Word(strings.TrimSpace(line)))
		}
	}
	if c.Parsed.Has("no-cone") {
		return func(name string) bool { return !glob.Match(kept, name, false) }
	}
	// A cone has the folders that are named, and the files right in each folder above one.
	here, _ := disk.Within(top, filepath.Clean(string(c.WorkDir())))
	return func(name string) bool {
		folder := path.Dir(name) + "/"
		return folder != "./" && !slices.ContainsFunc(kept, func(word shell.Word) bool {
			cone := path.Join(here, string(word)) + "/"
			return strings.HasPrefix(folder, cone) || strings.HasPrefix(cone, folder)
		})
	}
}

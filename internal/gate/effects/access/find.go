package access

import (
	"cmp"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/harness/harness/internal/cmdline/program"
	"github.com/harness/harness/internal/cmdline/shell"
	"github.com/harness/harness/internal/lib/glob"
)

// found reads the arguments of find. Its tests of name, type, size and age narrow the tree.
func found(args []shell.Word) ([]shell.Word, *Tree) {
	whole := args
	args, _ = shell.SplitFind(args)
	args = withoutNegatedGroups(args)
	tests := slices.IndexFunc(args, func(arg shell.Word) bool {
		return (len(arg) > 2 && arg[0] == '-') || arg == "!" || arg == "("
	})
	if tests < 0 {
		tests = len(args)
	}
	roots := orHere(shell.Grammar("").Parse(args[:tests]).Operands)
	tree := &Tree{}

	// Tests that are negated or joined by "or" narrow nothing for certain.
	plain := !slices.ContainsFunc(args, isOr)
	// A folder's size and age say nothing of the files that a command reaches below it.
	files := slices.Contains(args, "f") || !slices.ContainsFunc(whole, func(arg shell.Word) bool {
		return (len(arg) <= len("-rfv") && strings.HasPrefix(string(arg), "-") && strings.ContainsAny(string(arg), "rR")) ||
			arg == "--recursive"
	})

	for i := tests; i+1 < len(args); i++ {
		value := string(args[i+1])
		isNegated := i > 0 && isNegation(args[i-1])
		holds := plain && !isNegated
		switch args[i] {
		case "-empty":
			tree.narrow(holds, func(_ string, info fs.FileInfo) bool { return info.Size() == 0 })
		case "-size", "-mtime", "-mmin":
			test, ok := measure(args[i], value)
			tree.narrow(holds && ok && files, test)
		case "-type":
			// Removing a folder reaches its files.
			tree.narrow(holds && !strings.Contains(value, "f") &&
				!runsDeletion(whole), func(_ string, info fs.FileInfo) bool { return !info.Mode().IsRegular() })
		case "-xtype", "-lname":
			isLink := func(_ string, info fs.FileInfo) bool { return info.Mode()&fs.ModeSymlink != 0 }
			tree.narrow(holds && (value == "l" || args[i] == "-lname"), isLink)
		case "-perm":
			mode, err := strconv.ParseUint(value, 8, 9)
			// A link has every permission, so only a search for regular files is narrowed.
			hasMode := func(_ string, info fs.FileInfo) bool { return info.Mode() == fs.FileMode(mode) }
			tree.narrow(holds && err == nil && slices.Contains(args, "f"), hasMode)
		case "-regex":
			pattern, err := regexp.Compile("^(?:" + strings.NewReplacer(`\(`, "(", `\)`, ")", `\|`, "|").Replace(value) + ")$")
			tree.narrow(holds && err == nil, func(file string, _ fs.FileInfo) bool { return pattern.MatchString("./" + file) })
		case "-maxdepth":
			tree.Shallow = value == "1"
		case "-path", "-ipath", "-wholename":
			// The pattern starts with the root, as it is written.
			value = strings.TrimPrefix(value, strings.TrimSuffix(string(roots[0]), "/")+"/")
			value = "**/" + strings.TrimSuffix(strings.TrimPrefix(strings.TrimPrefix(value, "./"), "*/"), "/*")
			fallthrough
		case "-name", "-iname":
			globs := []string{value}
			if strings.HasPrefix(string(args[i]), "-i") {
				globs = append(globs, strings.ToLower(value))
			}
			switch {
			case isNegated || isPrunedAway(args[i+2:]):
				tree.Exclude = append(tree.Exclude, value)
			case holds && len(tree.Include) > 0:
				tree.narrow(true, func(file string, _ fs.FileInfo) bool { return glob.Match(globs, file, false) })
			default:
				tree.Include = append(tree.Include, globs...)
			}
		}
	}

	if !plain && !goesByName(args[tests:]) {
		tree.Include = nil
	}
	return roots, tree
}

// runsDeletion reports whether the arguments of find name a program that deletes a folder with all that it holds.
func runsDeletion(args []shell.Word) bool {
	return slices.ContainsFunc(args, func(arg shell.Word) bool {
		row, _ := program.Named(path.Base(string(arg)))
		return row.Operands&program.Delete != 0 && (row.Recursive != "" || row.Is(program.Sweeps))
	})
}

// measure returns find's test of a size or an age against +N, -N or N units.
func measure(option shell.Word, value string) (func(string, fs.FileInfo) bool, bool) {
	parts := regexp.MustCompile(`^([+-]?)(\d{1,12})([ckMG]?)$`).FindStringSubmatch(value)
	if parts == nil {
		return nil, false
	}
	bound, _ := strconv.ParseInt(parts[2], 10, 64)
	return func(_ string, info fs.FileInfo) bool {
		count, unit := info.Size(), map[string]int64{"c": 1, "": 512, "k": 1 << 10, "M": 1 << 20, "G": 1 << 30}[parts[3]]
		if option == "-mmin" {
			count = int64(time.Since(info.ModTime()))
			unit = int64(time.Minute)
		}
		// Sizes and minutes are rounded up, and days down.
		units := (count + unit - 1) / unit
		if option == "-mtime" {
			units = int64(time.Since(info.ModTime()) / (24 * time.Hour))
		}
		return cmp.Compare(units, bound) == map[string]int{"+": 1, "-": -1}[parts[1]]
	}, true
}

// foundByFd reads the arguments of fd, whose first operand is a regular expression for a file's own name.
func foundByFd(parsed shell.Usage) ([]shell.Word, *Tree) {
	if action := slices.IndexFunc(parsed.Words, shell.StartsFdCommand); action >= 0 {
		parsed = shell.UsageOf(parsed.Row, parsed.Words[:action])
	}

	tree := &Tree{
		Exclude:      shell.Strings(parsed.Values("exclude")),
		SkipsHidden:  !parsed.Has("hidden", "unrestricted"),
		SkipsIgnored: !parsed.Has("no-ignore", "unrestricted"),
	}
	for _, extension := range parsed.Values("extension") {
		tree.Include = append(tree.Include, "*."+strings.TrimPrefix(string(extension), "."))
	}
	if len(parsed.Operands) == 0 {
		return orHere(nil), tree
	}

	pattern := string(parsed.Operands[0])
	name, err := regexp.Compile("(?i)" + pattern)
	tree.narrow(err == nil || parsed.Has("glob"), func(file string, _ fs.FileInfo) bool {
		if parsed.Has("glob") {
			return glob.Match([]string{pattern}, file, false)
		}
		return slices.ContainsFunc(strings.Split(file, "/"), name.MatchString) ||
			(parsed.Has("full-path") && name.MatchString("/"+file))
	})
	return orHere(parsed.Operands[1:]), tree
}

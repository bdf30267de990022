package gate

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/harness/harness/internal/gate/effects/access"
	"github.com/harness/harness/internal/host/event"
	"github.com/harness/harness/internal/lib/disk"
	"github.com/harness/harness/internal/lib/git"
	"github.com/harness/harness/internal/lib/glob"
	"github.com/harness/harness/internal/lib/shell"
	"github.com/harness/harness/manifest"
)

// accesses returns the files that the call reads and writes, through a tool or a shell line.
func (c *call) accesses() ([]access.Access, error) {
	line, err := c.shellLine()
	if c.used != nil {
		return c.used, err
	}
	c.used = append([]access.Access{}, access.Of(line)...)
	for _, path := range c.Call.Paths {
		a := access.Access{Path: shell.Word(c.absolute(path)), Kind: access.Show}
		if c.Call.Action == event.Write {
			a.Kind = access.Write
		} else if c.Call.Action == event.Search && !c.Call.Partial {
			a.Tree = &access.Tree{}
			a.Tree.Filter(c.Call.Filter)
			// A glob that names a file brings it in, even if git ignores it.
			a.Tree.SkipsIgnored = len(a.Tree.Include) == 0
		}
		c.used = append(c.used, a)
	}
	return c.used, err
}

// isRead reports whether an access stands for the read tool: it is by that, or by a
// program that shows a file on a host without one.
func (c *call) isRead(a access.Access) bool {
	return c.Call.Action == event.Read || c.Host.ReadsByShell && a.By != nil && a.Kind == access.Show && a.Tree == nil &&
		slices.Contains([]shell.Word{"cat", "nl", "bat", "less", "more", "sed", "head", "tail"}, a.By.Program())
}

// absolute returns a tool's path from the root of the file system, uncleaned.
func (c *call) absolute(path string) string {
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		return os.Getenv("HOME") + "/" + rest
	}
	return string(shell.Word(path).In(shell.Word(c.Dir)))
}

// rootFor returns the project's root in the work tree that holds a clean path.
func (c *call) rootFor(path string) string {
	top, ok := git.TopLevel(path)
	own, _ := git.TopLevel(c.root)
	if !ok || top == own || own == "" || git.CommonDir(top) != git.CommonDir(own) {
		return c.root
	}
	return top + strings.TrimPrefix(c.root, own)
}

// shown returns a path for a message.
func (c *call) shown(path string) string {
	if name, ok := disk.Within(c.root, filepath.Clean(path)); ok {
		return name
	}
	return path
}

// names returns what a path is called from the project's root: as it is written,
// and where its links lead. An unknown start is taken for the root.
func (c *call) names(path shell.Word) []string {
	text := path.String()
	if !filepath.IsAbs(text) {
		return []string{filepath.Clean(strings.TrimPrefix(text, "…/"))}
	}
	dir, base := filepath.Split(text)
	var names []string
	for _, spelling := range distinct(filepath.Clean(text), filepath.Join(disk.Resolve(dir), base), disk.Resolve(text)) {
		if name, ok := disk.Within(c.rootFor(spelling), spelling); ok {
			names = append(names, name)
		}
	}
	return names
}

func distinct(paths ...string) []string {
	var kept []string
	for i, path := range paths {
		if i == 0 || path != paths[i-1] {
			kept = append(kept, path)
		}
	}
	return kept
}

// fileSet is the files that a gate guards.
type fileSet struct{ paths, except []manifest.Glob }

func (s fileSet) has(name string, isDir bool) bool {
	return glob.Match(s.paths, name, isDir) && !glob.Match(s.except, name, isDir)
}

// location is what the file system says of a path.
type location struct {
	names []string
	isDir bool
}

// lookUp returns a path's names and whether it is a folder. It asks once, however many gates do.
func (c *call) lookUp(path shell.Word) ([]string, bool) {
	found, known := c.locations[path]
	if !known {
		info, err := os.Stat(string(path))
		found = location{c.names(path), err == nil && info.IsDir()}
		c.locations[path] = found
	}
	return found.names, found.isDir
}

// reachedBy returns the name of a file in the set that an access reaches.
func (s fileSet) reachedBy(c *call, a access.Access) (string, bool) {
	names, isDir := c.lookUp(a.Path)
	for _, name := range names {
		// What counts of a folder that is walked is the files that are reached.
		if (!isDir || a.Tree == nil) && s.has(name, isDir) {
			return name, true
		}
	}
	if a.Tree == nil || !a.Path.Known() {
		return "", false
	}
	// The folder may be above the project, or lie in it.
	above, isAbove := disk.Within(disk.Resolve(string(a.Path)), c.root)
	if len(names) == 0 && !isAbove {
		return "", false
	}
	for file := range a.Tree.Files(string(a.Path)) {
		if inside, ok := strings.CutPrefix(file, above+"/"); isAbove && ok && s.has(inside, false) {
			return inside, true
		}
		for _, folder := range names {
			if name := filepath.Join(folder, file); s.has(name, false) {
				return name, true
			}
		}
	}
	return "", false
}

// actor names what makes an access, to start a sentence.
func (c *call) actor(a access.Access) string {
	switch {
	case a.By != nil:
		return quoted(string(a.By.Program()))
	case c.Call.Action == event.Run:
		return "a redirect"
	}
	return c.Call.HostTool
}

// narrowing is the advice for an access that only passes a guarded file on its way.
func narrowing(a access.Access, name string) string {
	if a.Tree == nil || strings.HasSuffix(string(a.Path), name) {
		return ""
	}
	if a.Kind == access.Write {
		return "Name only the files that you mean. "
	}
	return "Name a narrower folder or a kind of file, or exclude that one. "
}

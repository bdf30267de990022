package replay

import (
	"regexp"
	"strings"

	"github.com/harness/harness/internal/host"
	"github.com/harness/harness/internal/host/hosts"
	"github.com/harness/harness/internal/lib/disk"
	"github.com/harness/harness/internal/lib/fspath"
	"github.com/harness/harness/internal/lib/jsonedit"
	"github.com/harness/harness/internal/project"
	"github.com/harness/harness/internal/repo/git"
	"github.com/harness/harness/internal/store/state"
)

// places tells the project's folders from others.
type places struct {
	roots []fspath.Path
	known map[string]place
}

// place is where a folder lies.
type place struct {
	// dir is the folder, with links resolved.
	dir    fspath.Path
	isGone bool
	// isOwn says that it is in the project, and not in another project or repository below that.
	isOwn bool
	// root is the project's root in the folder's work tree. Where that work tree has been removed, it is the one in the
	// main work tree, and removed is the former root.
	root, removed fspath.Path
	// mentions matches the former root in a call's input.
	mentions *regexp.Regexp
}

func placesOf(roots []fspath.Path) *places { return &places{roots, map[string]place{}} }

// at returns the place of a folder that a transcript names.
func (p *places) at(dir string) place {
	found, isKnown := p.known[dir]
	if !isKnown && fspath.IsAbs(dir) {
		resolved := fspath.Resolve(fspath.Clean(dir))
		found = p.locate(resolved)
		found.dir = resolved
		found.isGone = !disk.Exists(resolved)
		p.known[strings.Clone(dir)] = found
	}
	return found
}

func (p *places) locate(dir fspath.Path) place {
	var root fspath.Path
	for _, candidate := range p.roots {
		if candidate.Holds(dir) && len(candidate) > len(root) {
			root = candidate
		}
	}

	if root == "" {
		return place{}
	}
	removed := removedWorktree(root, dir)
	if removed != "" {
		mentions := regexp.MustCompile(regexp.QuoteMeta(inJSON(string(removed))) + `(?:[^\w.-]|$)`)
		return place{isOwn: true, root: state.MainRoot(p.roots[0]), removed: removed, mentions: mentions}
	}

	top, _ := git.TopLevel(dir)
	ownTop, _ := git.TopLevel(root)
	nearest, hasManifest := project.Find(dir)
	isOtherProject := hasManifest && len(nearest) > len(root)
	return place{isOwn: top == ownTop && !isOtherProject, root: root}
}

// removedWorktree returns the root that held a folder, if that is gone: the given one, or a work tree that a host had
// made in it. Otherwise it returns "".
func removedWorktree(root, dir fspath.Path) fspath.Path {
	if !disk.Exists(root) {
		return root
	}
	for _, h := range hosts.All() {
		folder := root.Join(h.Layout().Worktrees)
		below, isInside := folder.NameOf(dir)
		name, _, _ := strings.Cut(below, "/")
		if worktree := folder.Join(name); folder != root && isInside && name != "." && !disk.Exists(worktree) {
			return worktree
		}
	}
	return ""
}

// move returns a call of a removed work tree as if it had been made in the main one, where git can be asked about it.
func (p place) move(call host.PastCall) host.PastCall {
	below, _ := p.removed.NameOf(p.dir)
	call.Dir = string(p.root.Join(below))
	call.Input = p.mentions.ReplaceAllStringFunc(call.Input, func(mention string) string {
		return inJSON(string(p.root)) + strings.TrimPrefix(mention, inJSON(string(p.removed)))
	})
	return call
}

// inJSON returns a text as it stands within a string of JSON.
func inJSON(text string) string {
	quoted := jsonedit.Marshal(text)
	return string(quoted[1 : len(quoted)-1])
}

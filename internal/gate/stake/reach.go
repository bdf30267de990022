package stake

import (
	"cmp"
	"slices"
	"time"

	"github.com/harness/harness/internal/cmdline/program"
	"github.com/harness/harness/internal/gate/effects"
	"github.com/harness/harness/internal/lib/disk"
	"github.com/harness/harness/internal/lib/fspath"
	"github.com/harness/harness/internal/repo/generated"
	"github.com/harness/harness/internal/repo/git"
	"github.com/harness/harness/internal/store/points"
)

// reach collects the uncommitted files that a call gets to: in a path's work tree, in the repositories below it, and
// outside git. path and use are those that it follows at the moment.
type reach struct {
	*Assessment
	Stake
	path fspath.Path
	use  effects.File

	// walked counts the entries of the folders that git didn't list.
	walked  int
	visited map[fspath.Path]bool
	failure error
}

func (a *Assessment) newReach() *reach { return &reach{Assessment: a} }

// reach returns what a use of a path gets to, unless that is in a temporary folder.
func (a *Assessment) reach(path fspath.Path, use effects.File) *reach {
	r := a.newReach()
	if !a.isScratch(path) {
		r.follow(path, use)
	}
	return r
}

// follow adds what a use of a path gets to.
func (r *reach) follow(path fspath.Path, use effects.File) {
	if !disk.Exists(path) {
		return
	}
	r.path, r.use, r.visited = path, use, map[fspath.Path]bool{}

	around := r.Repository.CheckoutAt(path.Dir())
	switch {
	case around.Top != "" && !around.HoldsHome && !disk.Exists(path.Join(".git")):
		if around.IsOwn || !r.IsInGenerated(around.Top) {
			r.visit(around.Top)
		}
	case path.HoldsHome():
		r.IsUncounted = true
	case !r.IsInGenerated(path):
		r.walk("", path, points.Named)
	}

	if use.Tree != nil {
		for _, top := range r.Effects.WorktreesIn(path) {
			if !top.HoldsHome() {
				r.visit(top)
			}
		}
	}
}

// IsInGenerated reports whether a path is a folder that is generated wherever it lies, or is in one.
func (v *View) IsInGenerated(path fspath.Path) bool {
	if path.HoldsHome() || path.Holds(v.Root) {
		return false
	}
	if _, isKnown := v.isGenerated[path]; !isKnown {
		v.isGenerated[path] = v.IsInGenerated(path.Dir()) || (disk.IsFolder(path) && generated.Folder(path))
	}
	return v.isGenerated[path]
}

// takes reports whether the use gets to a file.
func (r *reach) takes(file fspath.Path, kind points.Kind) bool {
	below, isBelow := r.path.NameOf(file)
	tree := r.use.Tree
	switch {
	case below == "." || !isBelow:
		return isBelow
	case tree == nil || (tree.SkipsIgnored && kind == points.Ignored):
		return false
	case tree.Mirrors != "":
		source := fspath.Resolve(tree.Mirrors)
		return disk.Exists(source.Join(below)) && tree.Reaches(source, below)
	}
	return tree.Reaches(r.path, below)
}

func (r *reach) add(top fspath.Path, file File) {
	isThere := true
	if !file.IsSeen() {
		file, isThere = file.Look()
	}
	if isThere {
		r.Contents = append(r.Contents, Content{File: file, Top: top})
	}
}

// visit adds the files of a work tree, and goes on into the repositories in it.
func (r *reach) visit(top fspath.Path) {
	if r.visited[top] {
		return
	}
	r.visited[top] = true

	var survey *Survey
	err := r.unlisted[top]
	if err == nil {
		survey, err = r.Survey(top)
	}
	if err != nil {
		r.failure = cmp.Or(r.failure, err)
		r.walkWithin(top, top, points.Named)
		return
	}

	for _, file := range survey.below(r.path) {
		if r.takes(file.Path, file.Kind) {
			r.add(top, file)
		}
	}
	for _, folder := range survey.Unlisted {
		r.walkWithin(top, folder, points.Ignored)
	}
	for _, nested := range slices.Concat(survey.Nested, survey.Clones) {
		if r.use.Tree != nil && r.path.Holds(nested) && disk.Exists(nested.Join(".git")) {
			r.visit(nested)
		}
	}

	if gitDir := git.CommonDir(top); top.Holds(gitDir) && r.takesHistory(gitDir) {
		hasUnpushed, err := r.HasUnpushed(top)
		if r.failure = cmp.Or(r.failure, err); hasUnpushed {
			r.Unpushed = append(r.Unpushed, top)
		}
	}
}

// takesHistory reports whether a deletion would leave a repository without its commits.
func (r *reach) takesHistory(gitDir fspath.Path) bool {
	if r.use.Tree == nil || r.use.Kind&program.Delete == 0 {
		return false
	}
	return slices.ContainsFunc([]string{"HEAD", "objects", "refs"}, func(name string) bool {
		return r.takes(gitDir.Join(name), points.Named) || gitDir.Join(name).Holds(r.path)
	})
}

// walkWithin walks what the use gets to of a folder.
func (r *reach) walkWithin(top, folder fspath.Path, kind points.Kind) {
	if r.path.Holds(folder) {
		r.walk(top, folder, kind)
	} else if folder.Holds(r.path) {
		r.walk(top, r.path, kind)
	}
}

// walk adds a file, or those in a folder, without asking git.
func (r *reach) walk(top, start fspath.Path, kind points.Kind) {
	const mostWalked = 100_000
	take := func(path fspath.Path) {
		if !r.takes(path, kind) || generated.File(path, kind == points.Ignored) {
			return
		}
		for _, file := range present([]File{{File: points.File{Path: path, Kind: kind}}}) {
			r.add(top, file)
		}
	}
	enters := func(name string) bool {
		folder := start.Join(name)
		if disk.Exists(folder.Join(".git")) && folder != top {
			r.visit(folder)
			return false
		}
		isEntered := folder.Base() != ".git" && !generated.Folder(folder) && (name == "." || !r.use.Tree.Shallow)
		// With sudo, it goes all the same.
		r.IsUnclear = r.IsUnclear || (isEntered && !disk.CanList(folder))
		return isEntered
	}

	if !disk.IsFolder(start) {
		take(start)
		return
	}
	if r.use.Tree == nil || !enters(".") {
		return
	}

	for name, entry := range start.Walk(enters) {
		if r.walked++; r.walked > mostWalked || len(r.Contents) > points.MaxFiles || r.isOutOfTime() {
			r.IsUncounted = true
			return
		}
		if !entry.IsDir() {
			take(start.Join(name))
		}
	}
}

// isOutOfTime reports whether a call has spent so long on listing folders that the gate might not answer in time.
func (r *reach) isOutOfTime() bool {
	const checkEvery, longest = 256, 3 * time.Second
	if r.walkingSince.IsZero() {
		r.walkingSince = time.Now()
	}
	return r.walked%checkEvery == 0 && time.Since(r.walkingSince) > longest
}

// withOwners returns what was reached, and whose each file is.
func (r *reach) withOwners() (Stake, error) {
	for i, content := range r.Contents {
		author, err := r.authorOf(content.Top, content.File)
		r.failure = cmp.Or(r.failure, err)
		r.Contents[i].Owner = ownerOf(author, r.sessionKey(), r.Prompt())
	}
	return r.Stake, r.failure
}

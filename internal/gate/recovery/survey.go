package recovery

import (
	"cmp"
	"io/fs"
	"math"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/harness/harness/internal/lib/disk"
	"github.com/harness/harness/internal/lib/fspath"
	"github.com/harness/harness/internal/project"
	"github.com/harness/harness/internal/repo/git"
	"github.com/harness/harness/internal/store/points"
)

// survey is what git lists in the work trees of a point. Its files have their paths, kinds and ids.
type survey struct {
	// covered are the tops of the work trees for which git answered, and nested those of the repositories in them.
	covered, nested             []fspath.Path
	changed, untracked, ignored []points.File
	staged                      []stagedFiles
}

// stagedFiles are the versions in one index that differ from both HEAD and the work tree.
type stagedFiles struct {
	repo  git.Repo
	files []points.File
}

// survey adds a work tree to the point, and its files to what was found.
func (s *saving) survey(top fspath.Path, found *survey) {
	repo := s.git.At(top)
	tree := points.Tree{Top: top, GitDir: git.CommonDir(top), Index: indexStamp(top)}

	var tips git.Tips
	var tipsErr error
	var meanwhile sync.WaitGroup
	meanwhile.Go(func() { tips, tipsErr = repo.Tips() })
	if s.known == nil {
		meanwhile.Go(s.recall)
	}
	listing, err := repo.Status()
	meanwhile.Wait()

	knownTips := &tips
	if tipsErr != nil {
		knownTips = nil
		s.fail(tipsErr, "the branches of "+s.shownTree(top))
	}
	if err := s.writer.AddTree(tree, knownTips); err != nil {
		s.fail(err, "the branches of "+s.shownTree(top))
	}

	if err != nil {
		s.fail(err, "the files of "+s.shownTree(top))
		return
	}
	found.add(repo, listing)
}

func (s *saving) shownTree(top fspath.Path) string {
	if top.Holds(s.Root) {
		return "the work tree"
	}
	return s.shown(top)
}

// indexStamp returns 0 for an index that isn't there, or that a write might not give another stamp.
func indexStamp(top fspath.Path) uint64 {
	now := time.Now()
	stamp, err := disk.StampOf(git.OwnDir(top).Join("index"))
	if err != nil || !stamp.IsSettled(now) {
		return 0
	}
	return stamp.Sum()
}

// recall reads the list of the latest point. What can't be read of it only has those files read again.
func (s *saving) recall() {
	s.known = map[version]points.File{}
	if latest := s.store.Latest(s.Root); latest != nil {
		files, _ := s.store.Files(latest)
		for _, file := range files {
			s.known[versionOf(file)] = file
		}
	}
}

func (found *survey) add(repo git.Repo, listing git.Listing) {
	found.covered = append(found.covered, repo.Dir)
	staged := stagedFiles{repo: repo}
	for change := range listing.All() {
		path := repo.Dir.Join(change.Path)
		file := points.File{Path: path, InHead: change.InHead.IDIfAny(), InIndex: change.InIndex.IDIfAny()}
		switch {
		case change.IsRepository():
			found.nested = append(found.nested, path)
		case change.Ignored() && strings.HasSuffix(change.Path, "/"):
			found.ignored = append(found.ignored, wiringIn(path)...)
		case change.Ignored():
			file.Kind = points.Ignored
			found.ignored = append(found.ignored, file)
		case change.Untracked():
			file.Kind = points.Untracked
			found.untracked = append(found.untracked, file)
		default:
			file.Kind = points.Changed
			found.changed = append(found.changed, file)
			if mode, isFile := modeOf(change.InIndex); isFile && change.Staged() && change.Worktree != ' ' {
				file.Kind, file.Mode = points.Staged, mode
				staged.files = append(staged.files, file)
			}
		}
	}
	found.staged = append(found.staged, staged)
}

// wiringIn returns harness's own files, if an ignored folder is that of a scope. Without them, no gate runs again.
func wiringIn(folder fspath.Path) []points.File {
	var files []points.File
	for _, scope := range []project.Scope{project.Shared, project.Local} {
		site := project.Site{Scope: scope}
		root, isOwn := strings.CutSuffix(string(folder), "/"+site.Folder())
		if !isOwn {
			root, isOwn = strings.CutSuffix(string(folder), "/"+project.Folder)
		}
		if !isOwn {
			continue
		}
		for _, name := range []string{site.Launcher(), site.Snapshot(), site.Attributes(), site.Folder() + "/.gitignore"} {
			files = append(files, points.File{Path: fspath.Of(root).Join(name), Kind: points.Ignored})
		}
	}
	return files
}

func modeOf(object git.Object) (fs.FileMode, bool) {
	mode, isFile := map[string]fs.FileMode{"100644": 0o644, "100755": 0o755, "120000": fs.ModeSymlink}[object.Mode]
	return mode, isFile
}

// surveyNested adds the first few submodules with changes, and repositories that lie in a work tree. Other work trees
// of the same repository are left out: there may be many, each as large as this one and with an agent of its own.
func (s *saving) surveyNested(found *survey) {
	const most = 8
	taken := 0
	for i := 0; i < len(found.nested); i++ {
		top := found.nested[i]
		sharesRepository := func(tree points.Tree) bool { return tree.GitDir == git.CommonDir(top) }
		switch {
		case slices.Contains(s.Tops, top), !disk.Exists(top.Join(".git")), s.Skips != nil && s.Skips(top):
		case taken == most || slices.ContainsFunc(s.writer.Point.Trees, sharesRepository):
			s.lack(points.Nested, top)
		default:
			taken++
			s.survey(top, found)
		}
	}
}

// takeStaged adds staged versions. Git is asked for those that the latest point lacks, some at a time.
func (s *saving) takeStaged(staged stagedFiles) {
	const atOnce = 32
	isKnown := func(file points.File) bool {
		known := s.known[versionOf(file)]
		return known.InIndex == file.InIndex && s.store.Has(known.Content, known.Size)
	}

	for files := range slices.Chunk(staged.files, atOnce) {
		var ids []string
		files = slices.DeleteFunc(files, func(file points.File) bool { return !s.admits(file) })
		for _, file := range files {
			if !isKnown(file) {
				ids = append(ids, file.InIndex)
			}
		}

		blobs, err := staged.repo.Blobs(ids, points.MaxFileSize)
		if err != nil {
			s.fail(err, "the staged versions")
			return
		}

		for _, file := range files {
			if s.admits(file) {
				s.addStaged(file, blobs, !slices.Contains(ids, file.InIndex))
			}
		}
	}
}

func (s *saving) addStaged(file points.File, blobs map[string][]byte, isKnown bool) {
	if stamp, err := disk.StampOf(file.Path); err == nil {
		file.Arrival = stamp.Arrival(file.Path, file.InHead == "")
	}
	switch bytes, isRead := blobs[file.InIndex]; {
	case isKnown:
		known := s.known[versionOf(file)]
		file.Content, file.Size = known.Content, known.Size
		s.add(points.Draft{File: file})
	case isRead:
		s.add(draftOf(file, bytes, file.Mode))
	default:
		s.lack(points.TooLarge, file.Path)
	}
}

// takeNamed adds the call's own files that lie in none of the covered work trees.
func (s *saving) takeNamed(covered []fspath.Path) {
	taken := map[fspath.Path]bool{}
	// take reports whether the budgets may have room for more.
	take := func(path fspath.Path) bool {
		isCovered := path.IsInAny(covered)
		isInGitFolder := strings.Contains(string(path)+"/", "/.git/")
		file := points.File{Path: path, Kind: points.Named}
		if !taken[path] && !isCovered && !isInGitFolder && s.admits(file) {
			s.takeFile(file)
		}
		taken[path] = true
		return !slices.ContainsFunc(s.lacks, func(lack points.Lack) bool { return lack.IsOverrun() && lack.Count > 0 })
	}

	for _, target := range s.Named {
		switch {
		case target.Below == nil:
			take(target.Path)
			for _, suffix := range sidecarSuffixes {
				if sidecar := target.Path + fspath.Path(suffix); disk.Exists(sidecar) {
					take(sidecar)
				}
			}
		case target.Path.IsInAny(covered):
		case target.Path.HoldsHome():
			s.lack(points.TooWide, target.Path)
		default:
			s.walk(target, take)
		}
	}
}

func (s *saving) walk(target Target, take func(path fspath.Path) bool) {
	for name, err := range target.Below {
		if err != nil {
			s.lack(points.OutOfTime, target.Path)
			return
		}
		if !take(target.Path.Join(name)) {
			return
		}
	}
}

// scarcestFirst sorts files so that those of a crowded folder come last, since a person made the others.
func scarcestFirst(files []points.File) []points.File {
	const few = 1000
	if len(files) <= few {
		return files
	}

	// A folder's crowd is the number of files below it and below each folder above it, summed.
	own, below, crowd := map[fspath.Path]int{}, map[fspath.Path]int{}, map[fspath.Path]int{}
	for _, file := range files {
		own[file.Path.Dir()]++
	}
	for folder, count := range own {
		for dir := range folder.Upwards {
			below[dir] += count
		}
	}
	for folder := range own {
		for dir := range folder.Upwards {
			crowd[folder] += below[dir]
		}
	}

	slices.SortStableFunc(files, func(a, b points.File) int { return crowd[a.Path.Dir()] - crowd[b.Path.Dir()] })
	return files
}

// handmadeFirst sorts ignored files so that a tool's byproducts come last, and of the others the deepest.
func handmadeFirst(files []points.File) []points.File {
	rank := func(file points.File) int {
		if IsByproduct(file) {
			return math.MaxInt
		}
		return strings.Count(string(file.Path), "/")
	}
	slices.SortStableFunc(files, func(a, b points.File) int { return cmp.Compare(rank(a), rank(b)) })
	return files
}

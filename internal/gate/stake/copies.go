package stake

import (
	"cmp"
	"crypto/sha1"
	"slices"
	"strings"
	"sync"

	"github.com/harness/harness/internal/lib/disk"
	"github.com/harness/harness/internal/lib/fspath"
	"github.com/harness/harness/internal/lib/sqlite"
	"github.com/harness/harness/internal/repo/git"
	"github.com/harness/harness/internal/store/points"
)

// recentCommits is how far back history is searched for a file's content.
const recentCommits = 1000

// keeper finds the copies of some content that a work tree and its repository keep. It asks git only if need be.
type keeper struct {
	repo git.Repo
	// top is empty where there is no work tree.
	top  fspath.Path
	view *View

	tips    func() (git.Tips, error)
	history func() (map[string]bool, error)
	bySize  func() (map[int64][]fspath.Path, error)
	// contents has those of the files that were read.
	contents map[fspath.Path]points.Object
}

func (v *View) keeperOf(top fspath.Path, repo git.Repo) *keeper {
	k := &keeper{repo: repo, top: top, view: v, contents: map[fspath.Path]points.Object{}}
	k.tips = sync.OnceValues(repo.Tips)
	k.history = sync.OnceValues(k.readHistory)
	k.bySize = sync.OnceValues(k.readSizes)
	return k
}

// idsOf returns the ids that git may have for some content.
func (k *keeper) idsOf(content []byte) []string {
	tips, _ := k.tips() // whatever is asked about the ids fails too
	return git.BlobIDs(content, cmp.Or(len(tips.Head), 2*sha1.Size))
}

func (k *keeper) readHistory() (map[string]bool, error) {
	tips, tipsErr := k.tips()
	ids, err := k.repo.RecentObjects(tips.IDs(), recentCommits)
	history := make(map[string]bool, len(ids))
	for _, id := range ids {
		history[id] = true
	}
	return history, cmp.Or(tipsErr, err)
}

// isInHistory reports whether a commit or a stash has a blob of one of the ids. Most aren't even among those that git
// has found, which is much quicker to ask.
func (k *keeper) isInHistory(ids []string, found map[string]git.Found) (bool, error) {
	for _, id := range ids {
		if found[id].ID == "" {
			continue
		}
		if history, err := k.history(); history[id] || err != nil {
			return history[id], err
		}
	}
	return false, nil
}

func (k *keeper) readSizes() (map[int64][]fspath.Path, error) {
	// A repository at the home would list every file in it.
	if k.top == "" || k.top.HoldsHome() {
		return nil, nil
	}
	survey, err := k.view.Survey(k.top)
	if err != nil {
		return nil, err
	}

	bySize, ownState := map[int64][]fspath.Path{}, fspath.Resolve(k.view.State)
	for _, file := range survey.Files {
		if !ownState.Holds(file.Path) {
			bySize[file.Size] = append(bySize[file.Size], file.Path)
		}
	}
	return bySize, nil
}

// copiesOf returns the uncommitted files that have a version's content now. Of one that is too large to read, the size
// and the start have to do.
func (k *keeper) copiesOf(file points.File) ([]fspath.Path, error) {
	if file.Size == 0 {
		return nil, nil
	}

	bySize, err := k.bySize()
	var copies []fspath.Path
	for _, path := range bySize[file.Size] {
		if path != file.Path && k.holds(path, file) {
			copies = append(copies, path)
		}
	}
	return copies, err
}

func (k *keeper) holds(path fspath.Path, file points.File) bool {
	if file.Content == "" {
		return file.Sample != 0 && file.Sample == points.SampleOf(path)
	}
	if _, isKnown := k.contents[path]; !isKnown {
		k.contents[path] = points.PresentAt(path).Content
	}
	return k.contents[path] == file.Content
}

// keepsFile reports whether the content of a file that is there is also in history, or in another file that stays.
func (k *keeper) keepsFile(file File, stays func(fspath.Path) bool) (bool, error) {
	// The index has another version of it, or its log has more rows.
	if file.Kind == points.Staged || hasRowsInLog(file.Path) {
		return false, nil
	}
	if file.Size == 0 {
		return true, nil
	}

	now := points.PresentAt(file.Path)
	file.Content, file.Sample = now.Content, points.SampleOf(file.Path)
	copies, err := k.copiesOf(file.File)
	if isCopied := slices.ContainsFunc(copies, stays); isCopied || now.Content == "" || k.top == "" {
		return isCopied, err
	}

	ids := k.idsOf(now.Bytes)
	found, findErr := k.repo.Find(ids)
	isCommitted, historyErr := k.isInHistory(ids, found)
	return isCommitted, cmp.Or(err, findErr, historyErr)
}

func hasRowsInLog(database fspath.Path) bool {
	log, err := disk.StampOf(database + sqlite.Log)
	return err == nil && log.Size > 0
}

// hasChanges reports whether a work tree has all that some versions of files changed since a commit.
func (k *keeper) hasChanges(top fspath.Path, base string, versions git.Versions) (bool, error) {
	for name, ids := range versions {
		now := points.PresentAt(top.Join(name))
		isDeletion := ids[0] == ""
		switch {
		case isDeletion && !now.IsFile, now.Content != "" && slices.Contains(k.idsOf(now.Bytes), ids[0]):
			continue
		case isDeletion || now.Content == "" || strings.Contains(name, "\n"):
			return false, nil
		}

		before := cmp.Or(base, "none") + ":" + name
		blobs, err := k.repo.Blobs([]string{before, ids[0]}, points.MaxFileSize)
		if err != nil || blobs[ids[0]] == nil || !hasEdit(now.Bytes, blobs[before], blobs[ids[0]]) {
			return false, err
		}
	}
	return true, nil
}

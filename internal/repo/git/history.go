package git

import (
	"slices"
	"strings"
)

// Refs maps full ref names to object ids.
type Refs map[string]string

// Refs returns the branches, remote-tracking branches and tags, without those
// that only point to another ref.
func (r Repo) Refs() (Refs, error) {
	out, err := r.Text("for-each-ref", "--format=%(refname) %(objectname) %(symref)",
		"refs/heads", "refs/remotes", "refs/tags")
	refs := Refs{}
	for line := range strings.Lines(out) {
		if fields := strings.Fields(line); len(fields) == 2 {
			refs[fields[0]] = fields[1]
		}
	}
	return refs, err
}

// Trunks returns the full names of the refs that may be the default branch,
// the likeliest first. Not all of them need exist.
func (r Repo) Trunks() []string {
	var names []string
	if head, err := r.Text("symbolic-ref", "--quiet", "refs/remotes/origin/HEAD"); err == nil {
		names = append(names, strings.TrimPrefix(head, "refs/remotes/origin/"))
	}
	var trunks []string
	for _, name := range append(names, "main", "master", "trunk", "develop") {
		if !slices.Contains(trunks, "refs/heads/"+name) {
			trunks = append(trunks, "refs/remotes/origin/"+name, "refs/heads/"+name)
		}
	}
	return trunks
}

// Reachable reports whether commit is in the history of any of the holders.
func (r Repo) Reachable(commit string, holders []string) bool {
	var input strings.Builder
	input.WriteString(commit + "\n")
	for _, holder := range holders {
		input.WriteString("^" + holder + "\n")
	}
	out, err := r.Run([]byte(input.String()), "rev-list", "--max-count=1", "--stdin")
	return err == nil && len(out) == 0
}

// ForkPoint returns the commit at which HEAD parted from a revision. Where the
// history doesn't reach that far, as in a shallow clone, it is as [Repo.Commit].
func (r Repo) ForkPoint(revision string) string {
	commit := r.Commit(revision)
	if base, err := r.Text("merge-base", commit, "HEAD"); err == nil {
		return base
	}
	return commit
}

// Absorbed reports whether target has the changes of commit under other commit
// ids, as after a squash merge or a rebase.
func (r Repo) Absorbed(commit, target string) bool {
	base, err := r.Text("merge-base", target, commit)
	if err != nil {
		return false
	}
	changed, err := r.changedPaths(base, commit)
	differing, differErr := r.changedPaths(target, commit)
	if err != nil || differErr != nil || len(changed) == 0 {
		return false
	}
	stillDiffers := func(path string) bool {
		_, found := slices.BinarySearch(differing, path)
		return found
	}
	if !slices.ContainsFunc(changed, stillDiffers) {
		return true
	}
	// The target has gone on to change those files, so look for the patches in its history.
	log := []string{
		"log", "--max-count=500", "--format=commit %H", "--no-show-signature", "--full-diff", base + ".." + target,
	}
	landed := r.patchIDs(append(log, literal(changed[:1])...))
	if whole := r.patchIDs([]string{"diff", base, commit}); len(whole) == 1 && slices.Contains(landed, whole[0]) {
		return true
	}
	unmatched, err := r.Text("rev-list", "--max-count=1", "--cherry-pick", "--right-only", target+"..."+commit)
	return err == nil && unmatched == ""
}

func literal(paths []string) []string {
	pathspecs := []string{"--"}
	for _, path := range paths {
		pathspecs = append(pathspecs, ":(top,literal)"+path)
	}
	return pathspecs
}

// changedPaths returns the sorted paths that differ between two commits.
func (r Repo) changedPaths(from, to string) ([]string, error) {
	out, err := r.Run(nil, "diff-tree", "-r", "-z", "--name-only", "--no-renames", from, to)
	return slices.Sorted(strings.FieldsFuncSeq(string(out), func(r rune) bool { return r == 0 })), err
}

func (r Repo) patchIDs(command []string) []string {
	patches, err := r.Run(nil,
		slices.Insert(command, 1, "--patch", "--no-color", "--no-ext-diff",
			"--no-textconv", "--no-renames", "--no-relative")...)
	if err != nil {
		return nil
	}
	out, _ := r.Run(patches, "patch-id", "--stable")
	var ids []string
	for line := range strings.Lines(string(out)) {
		ids = append(ids, strings.Fields(line)[0])
	}
	return ids
}

// Trunk returns the likeliest of Trunks that exists, or "".
func (r Repo) Trunk() string {
	trunks := r.Trunks()
	out, _ := r.Text(append([]string{"for-each-ref", "--format=%(refname)"}, trunks...)...)
	existing := strings.Fields(out)
	if at := slices.IndexFunc(trunks, func(name string) bool { return slices.Contains(existing, name) }); at >= 0 {
		return trunks[at]
	}
	return ""
}

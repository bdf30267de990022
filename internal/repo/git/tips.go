package git

import (
	"errors"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Tips are where HEAD, the branches, the tags and the stashes stand.
type Tips struct {
	// Head is empty before the first commit.
	Head string `json:"head,omitempty"`
	Refs Refs   `json:"refs,omitempty"`
	// Stashes are the newest first.
	Stashes []Stash `json:"stashes,omitempty"`
}

// Stash is one entry of git stash list.
type Stash struct {
	ID string `json:"id"`
	// Parents are the commits that hold HEAD, the index and any untracked files.
	Parents []string `json:"parents"`
	Message string   `json:"message"`
}

// Tips returns where the refs stand now.
func (r Repo) Tips() (Tips, error) {
	out, err := r.Text("show-ref", "--head")
	// Status 1 says that there are none.
	if exit, ok := errors.AsType[*ExitError](err); ok && exit.Status == 1 {
		err = nil
	}

	tips := Tips{Refs: Refs{}}
	for line := range strings.SplitSeq(out, "\n") {
		switch id, name, _ := strings.Cut(line, " "); {
		case name == "HEAD":
			tips.Head = id
		case name == "refs/stash":
			tips.Stashes, err = r.stashes()
		case strings.HasPrefix(name, "refs/heads/"), strings.HasPrefix(name, "refs/tags/"):
			tips.Refs[name] = id
		}
	}
	return tips, err
}

func (r Repo) stashes() ([]Stash, error) {
	out, err := r.Text("log", "--walk-reflogs", "--no-show-signature", "--format=%H %P:%gs", "refs/stash", "--")
	var stashes []Stash
	for line := range strings.SplitSeq(out, "\n") {
		commits, message, _ := strings.Cut(line, ":")
		if ids := strings.Fields(commits); len(ids) > 1 {
			stashes = append(stashes, Stash{ids[0], ids[1:], message})
		}
	}
	return stashes, err
}

// HasStash reports whether a commit is among the stashes.
func (t Tips) HasStash(id string) bool {
	return slices.ContainsFunc(t.Stashes, func(stash Stash) bool { return stash.ID == id })
}

// IDs returns the objects that the tips name, each once.
func (t Tips) IDs() []string {
	ids := slices.Collect(maps.Values(t.Refs))
	for _, stash := range t.Stashes {
		ids = append(ids, stash.ID)
	}
	if t.Head != "" {
		ids = append(ids, t.Head)
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

// Move is one entry of HEAD's reflog.
type Move struct {
	// To is the commit that HEAD moved to, and Tree is that commit's.
	To, Tree string
	// How starts with the subcommand that moved it, as in "commit (amend): ...".
	How string
	// Time is the second in which the commit was made.
	Time time.Time
}

// IsCommit reports whether the move was a commit of the work tree's own changes.
func (m Move) IsCommit() bool {
	isTakenOver := strings.HasPrefix(m.How, "commit (merge)") || strings.HasPrefix(m.How, "commit (cherry-pick)")
	return strings.HasPrefix(m.How, "commit") && !isTakenOver
}

// isRebased reports whether the move was a step of a rebase, as in "pull --rebase (pick): ...".
func (m Move) isRebased() bool {
	how, _, _ := strings.Cut(m.How, ": ")
	return slices.ContainsFunc([]string{"pick", "reword", "squash", "fixup"}, func(step string) bool {
		return strings.HasSuffix(how, " ("+step+")")
	})
}

// IsReset reports whether the move may have left the work tree as it was. Plumbing gives no reason for its moves.
func (m Move) IsReset() bool { return strings.HasPrefix(m.How, "reset") || m.How == "" }

// CountMoves returns how often HEAD has moved. It is 0 where there is no reflog.
func (r Repo) CountMoves() (int, error) {
	// Git refuses HEAD before the first commit.
	out, err := r.Ask("rev-list", "--walk-reflogs", "--count", "HEAD")
	if out == "" {
		return 0, err
	}
	return strconv.Atoi(out)
}

// LastMoves returns that many of HEAD's latest moves, the oldest first.
func (r Repo) LastMoves(count int) ([]Move, error) {
	out, err := r.Text("log", "--walk-reflogs", "--no-show-signature", "--format=%H %T %ct %gs",
		"--max-count="+strconv.Itoa(count), "HEAD", "--")
	var moves []Move
	for _, line := range slices.Backward(strings.Split(out, "\n")) {
		if fields := strings.SplitN(line, " ", 4); len(fields) == 4 {
			seconds, _ := strconv.ParseInt(fields[2], 10, 64) // they are digits
			moves = append(moves, Move{fields[0], fields[1], fields[3], time.Unix(seconds, 0)})
		}
	}
	return moves, err
}

// CreateRef makes a ref, and fails if there is one of that name.
func (r Repo) CreateRef(name, id string) error {
	r.client = nil
	_, err := r.Run(nil, "update-ref", "-m", "harness restore", "--", name, id, "")
	return err
}

// StoreStash puts a stash at the top of the list.
func (r Repo) StoreStash(stash Stash) error {
	r.client = nil
	_, err := r.Run(nil, "update-ref", "--create-reflog", "-m", stash.Message, "--", "refs/stash", stash.ID)
	return err
}

// CommittedHere returns the newest commits that some objects lead to and the earlier ones don't, and that were made
// in this work tree, not fetched.
func (r Repo) CommittedHere(ids, earlier []string) ([]Move, error) {
	return r.madeHere(ids, earlier, Move.IsCommit)
}

// RebasedHere is [Repo.CommittedHere] for those that a rebase has made of others.
func (r Repo) RebasedHere(ids, earlier []string) ([]Move, error) {
	return r.madeHere(ids, earlier, Move.isRebased)
}

func (r Repo) madeHere(ids, earlier []string, isMade func(Move) bool) ([]Move, error) {
	const most = 100
	added, err := r.Added(ids, earlier, most)
	if len(added) == 0 {
		return nil, err
	}

	moves, err := r.LastMoves(most)
	return slices.DeleteFunc(moves, func(move Move) bool { return !isMade(move) || !slices.Contains(added, move.To) }), err
}

// HasUnpushed reports whether the repository has a commit or a stash that no remote has.
func (r Repo) HasUnpushed() (bool, error) {
	// A tag that was fetched may be on no remote's branch.
	out, err := r.Text("rev-list", "--max-count=1", "--ignore-missing",
		"--branches", "HEAD", "refs/stash", "--not", "--remotes", "--")
	return out != "", err
}

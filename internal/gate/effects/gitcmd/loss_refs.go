package gitcmd

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/harness/harness/internal/cmdline/shell"
	"github.com/harness/harness/internal/repo/git"
)

const (
	heads   = "refs/heads/"
	tags    = "refs/tags/"
	remotes = "refs/remotes/"
)

func (j *judge) branch(c *Call) *Loss {
	args, operands := c.Parsed, c.Parsed.Operands
	switch {
	case args.Has("remotes"):
		// A remote-tracking branch comes back with the next fetch.
		return nil
	case args.Has("D") || (args.Has("delete") && args.Has("force")):
		return j.deleteBranches(c)
	case args.Has("delete"):
		for _, name := range operands {
			j.gone = append(j.gone, heads+string(name))
		}
	case len(operands) == 0:
	case args.Has("M", "C") || (args.Has("move", "copy") && args.Has("force")):
		last := len(operands) - 1
		if last == 0 && operands[0] == j.currentBranch(c) && !j.ranEarlier(switchesBranch) {
			return nil
		}
		return j.moveBranch(c, operands[last], operand(operands[:last], 0), c.present("M", "C", "force")...)
	case args.Has("force"):
		return j.moveBranch(c, operands[0], operand(operands, 1), "force")
	}
	return nil
}

func (j *judge) deleteBranches(c *Call) *Loss {
	names := c.Parsed.Operands
	known := slices.DeleteFunc(slices.Clone(names), func(name shell.Word) bool { return !name.Known() })
	if j.listedAsMerged(names) || (j.allKept(c, heads, known) && len(known) == len(names)) {
		return nil
	}

	loss := j.refLoss(c, Loss{Kind: DeletesBranch, options: c.present("D", "delete", "force"), targets: names})
	if loss.Reach != nil {
		loss.Reach.HasComputedRefs = len(known) < len(names)
	}
	return loss
}

// listedAsMerged reports whether the names can only come from git's own list of merged branches.
func (j *judge) listedAsMerged(names []shell.Word) bool {
	return len(j.earlier) > 0 && j.earlier[len(j.earlier)-1].Parsed.Has("merged") &&
		!slices.ContainsFunc(names, shell.Word.Known)
}

func (j *judge) tag(c *Call) *Loss {
	operands := c.Parsed.Operands
	switch {
	case c.Parsed.Has("delete") && !j.allKept(c, tags, operands):
	case c.Parsed.Has("force") && !j.kept(c, tags+c.verb(), cmp.Or(operand(operands, 1), "HEAD")):
	default:
		return nil
	}
	return j.refLoss(c, Loss{Kind: RemovesTag, options: c.present("delete", "force"), targets: operands})
}

// history judges drop, which takes a commit out of every branch that has it.
func (j *judge) history(c *Call) *Loss {
	if c.verb() != "drop" {
		return nil
	}
	name := operand(c.Parsed.Operands, 1)
	if repo, known := c.Repo(); known && name.Known() && !slices.ContainsFunc(j.earlier, (*Call).writes) {
		refs, err := repo.Refs()
		maps.DeleteFunc(refs, func(ref, _ string) bool { return strings.HasPrefix(ref, heads) })
		commit := j.commit(repo, name)
		if j.answered(err) && (commit == "" || j.isReachable(repo, commit, slices.Collect(maps.Values(refs)))) {
			return nil
		}
	}
	return &Loss{Kind: DropsCommit, verb: "drop"}
}

func (c *Call) writes() bool { return c.Effect() != Inspects && c.Subcommand != "tag" }

func (j *judge) updateRef(c *Call) *Loss { return j.pointRef(c, c.Parsed.Operands, c.Parsed.Has("d")) }

func (j *judge) refsVerb(c *Call) *Loss {
	if !c.hasVerb("delete", "update") {
		return nil
	}
	return withVerb(c.verb(), j.pointRef(c, c.Parsed.Operands[1:], c.hasVerb("delete")))
}

// pointRef judges pointing a ref at a value, which are the operands, or deleting it.
func (j *judge) pointRef(c *Call, operands []shell.Word, deletes bool) *Loss {
	ref, to := operand(operands, 0), operand(operands, 1)
	if deletes {
		to = ""
	}
	switch {
	case c.Parsed.Has("stdin"), ref == "refs/stash":
		j.unclear()
	case ref == "HEAD" && to != "":
		// Like reset --soft, this leaves the changes in the index.
		return nil
	case ref == "HEAD" && j.kept(c, heads+j.currentBranch(c), ""), ref != "HEAD" && j.kept(c, ref, to):
		return nil
	}
	return j.refLoss(c, Loss{Kind: UpdatesRef, options: c.present("d", "stdin"), targets: []shell.Word{ref}})
}

// moveBranch judges pointing a branch, by default the current one, at a
// revision, by default HEAD.
func (j *judge) moveBranch(c *Call, name, to shell.Word, options ...string) *Loss {
	if name == "" {
		name = j.currentBranch(c)
	}
	if j.kept(c, heads+name, cmp.Or(to, "HEAD")) {
		return nil
	}
	return j.refLoss(c, Loss{Kind: MovesBranch, Branch: name, options: options})
}

func (j *judge) currentBranch(c *Call) shell.Word {
	repo, isKnown := c.Repo()
	if !isKnown {
		return ""
	}

	branch, err := repo.Branch()
	j.answered(err)
	return shell.Word(branch)
}

func (j *judge) commit(repo git.Repo, revision shell.Word) string {
	id, err := repo.Commit(string(revision))
	j.answered(err)
	return id
}

func (j *judge) isReachable(repo git.Repo, commit string, holders []string) bool {
	isReachable, err := repo.Reachable(commit, holders)
	return j.answered(err) && isReachable
}

func (j *judge) fetch(c *Call) *Loss {
	for _, refspec := range c.refspecs() {
		text, plus := strings.CutPrefix(string(refspec), "+")
		_, target, _ := strings.Cut(text, ":")
		if !strings.HasPrefix(target, "refs/") && target != "" {
			target = heads + target
		}
		prunes := c.Parsed.Has("prune") && strings.Contains(target, "*")
		if (!plus && !prunes && !c.Parsed.Has("force")) || !strings.HasPrefix(target, heads) {
			continue
		}
		if strings.Contains(target, "*") || !j.kept(c, shell.Word(target), "") {
			return &Loss{Kind: FetchesOverBranch, options: c.present("force", "prune"), targets: []shell.Word{refspec}}
		}
	}
	return nil
}

// rebase judges --onto, which leaves the commits up to the old base behind.
func (j *judge) rebase(c *Call) *Loss {
	onto, ok := c.Parsed.Value("onto")
	if !ok || c.verb() == "" {
		return nil
	}
	repo, known := c.Repo()
	if !known || !onto.Known() || !c.verb().Known() {
		return nil
	}

	base := j.commit(repo, c.verb())
	refs, err := repo.Refs()
	j.gone = append(j.gone, heads+string(cmp.Or(operand(c.Parsed.Operands, 1), j.currentBranch(c))))
	if !j.answered(err) || base == "" || j.held(repo, refs, base, j.commit(repo, onto)) {
		return nil
	}
	return j.refLoss(c, Loss{Kind: RebasesAway, options: []string{"onto"}})
}

// allKept reports whether deleting all the named refs loses nothing.
func (j *judge) allKept(c *Call, prefix shell.Word, names []shell.Word) bool {
	for _, name := range names {
		j.gone = append(j.gone, string(prefix+name))
	}

	areKept := true
	for _, name := range names {
		areKept = j.kept(c, prefix+name, "") && areKept
	}
	return areKept
}

// kept reports whether a ref's commits survive when it is pointed at a revision, or deleted if that is empty. It notes
// those that don't.
func (j *judge) kept(c *Call, ref, to shell.Word) bool {
	repo, known := c.Repo()
	name, isBranch := strings.CutPrefix(string(ref), heads)
	if !known || !ref.Known() || (isBranch && (name == "-" || strings.HasPrefix(name, "@{"))) {
		return j.unclear()
	}

	j.gone = append(j.gone, string(ref))
	if j.savedInLine(c, ref) {
		return true
	}

	refs, err := repo.Refs()
	if !j.answered(err) {
		// A repository that the line itself creates holds no earlier work.
		return slices.ContainsFunc(j.earlier, func(call *Call) bool {
			return call.Subcommand == "init" && call.WorkDir() == c.WorkDir()
		}) || j.unclear()
	}

	isCommittedTo := j.committedInLine(c, ref)
	j.dropped.hasLinesOwn = j.dropped.hasLinesOwn || isCommittedTo
	tip, exists := refs[string(ref)]
	if ref == "HEAD" {
		tip = j.commit(repo, ref)
		exists = tip != ""
	}
	if j.mayHaveTakenIn(ref, refs) {
		j.unclear()
	}

	if !exists {
		// Deleting what isn't there loses nothing, unless the line creates it first.
		return !isCommittedTo && (to != "" || !slices.ContainsFunc(j.earlier, func(call *Call) bool {
			return call.Effect() != Inspects && strings.Contains(call.String(), name)
		}))
	}

	var next string
	if to != "" && to.Known() {
		next = j.commit(repo, to)
	}
	return j.held(repo, refs, tip, next) && !isCommittedTo
}

// mayHaveTakenIn reports whether the line may have made a ref all that holds some older work: it has applied a stash,
// renamed a branch, or used one that it then deletes.
func (j *judge) mayHaveTakenIn(ref shell.Word, refs git.Refs) bool {
	isGone := func(name shell.Word) bool {
		other := heads + string(name)
		return other != string(ref) && refs[other] != "" && slices.Contains(j.gone, other)
	}
	return slices.ContainsFunc(j.earlier, func(call *Call) bool {
		renames := call.Subcommand == "branch" && call.Parsed.Has("move", "M")
		takesFrom := !call.Parsed.Has("D", "delete") && slices.ContainsFunc(call.Parsed.Operands, isGone)
		return call.Effect() != Inspects && (call.AppliesStash() || renames || takesFrom)
	})
}

// held reports whether a commit's content is in next or in a ref that stays. If not, it notes the commits that go.
func (j *judge) held(repo git.Repo, refs git.Refs, commit, next string) bool {
	var holders, targets []string
	for name, id := range refs {
		if !slices.Contains(j.gone, name) {
			holders = append(holders, id)
		}
	}
	if next != "" {
		holders = append(holders, next)
		targets = append(targets, next)
	}
	if j.isReachable(repo, commit, holders) {
		return true
	}

	trunks, trunksErr := repo.Trunks()
	branch, err := repo.Branch()
	j.answered(cmp.Or(trunksErr, err))
	for _, name := range append(trunks, heads+branch) {
		if id, ok := refs[name]; ok && !slices.Contains(j.gone, name) && !slices.Contains(targets, id) {
			targets = append(targets, id)
		}
	}
	for _, target := range targets {
		if isAbsorbed, err := repo.Absorbed(commit, target); j.answered(err) && isAbsorbed {
			return true
		}
	}

	const most = 1000
	dropped, err := repo.Added([]string{commit}, holders, most)
	for _, id := range dropped {
		if !slices.Contains(j.dropped.ids, id) {
			j.dropped.ids = append(j.dropped.ids, id)
		}
	}
	if !j.answered(err) || len(dropped) == most {
		j.unclear()
	}
	return false
}

// savedInLine reports whether c runs only after the line has merged, pushed or
// copied the branch, and has put nothing on it since.
func (j *judge) savedInLine(c *Call, ref shell.Word) bool {
	name := shell.Word(strings.TrimPrefix(string(ref), heads))
	committed := false
	for _, call := range slices.Backward(j.earlier) {
		names := slices.Contains(call.Parsed.Operands, name) && c.Follows(call.Command) && !call.DryRun()
		switch {
		case call.Subcommand == "commit":
			committed = committed || c.Follows(call.Command)
		case j.copies(call, name) && c.Follows(call.Command):
			return !committed
		case names && call.Subcommand == "merge":
			return committed || !call.Parsed.Has("squash", "no-commit")
		case names && call.Subcommand == "push":
			return !committed && !call.Parsed.Has("delete") && !slices.Contains(j.gone, remotes+string(call.verb()+"/"+name))
		case names, call.Subcommand == "reset":
			return false
		}
	}
	return false
}

// copies reports whether a call gives a branch's tip a second name that stays.
func (j *judge) copies(c *Call, name shell.Word) bool {
	if (c.Subcommand != "branch" && c.Subcommand != "tag") || len(c.Parsed.Options) > 0 || c.verb() == "" ||
		slices.Contains(j.gone, heads+string(c.verb())) || slices.Contains(j.gone, tags+string(c.verb())) {
		return false
	}
	if from := operand(c.Parsed.Operands, 1); from != "" {
		return from == name
	}
	return !slices.ContainsFunc(j.earlier[:slices.Index(j.earlier, c)], (*Call).switches) && j.currentBranch(c) == name
}

// committedInLine reports whether the line first adds commits to the branch,
// which the repository can't show yet.
func (j *judge) committedInLine(c *Call, ref shell.Word) bool {
	if !j.ranEarlier(addsCommits) {
		return false
	}

	current := j.currentBranch(c)
	for _, call := range j.earlier {
		if call.switches() {
			created, _ := call.Parsed.Value("b", "B", "create", "force-create", "orphan")
			current = cmp.Or(created, call.verb())
		}
		if call.is(addsCommits) && (heads+current == ref || current == "-" || !current.Known()) {
			return true
		}
	}
	return false
}

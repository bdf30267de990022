package gitcmd

import (
	"cmp"
	"slices"
	"strings"

	"github.com/harness/harness/internal/cmdline/shell"
	"github.com/harness/harness/internal/repo/git"
)

// Update is one ref that a push changes.
type Update struct {
	// Source is the revision that is sent. It is empty for a deletion.
	Source shell.Word
	// Branch is the remote's branch. It is empty for a tag.
	Branch shell.Word
}

// Sources returns the revisions that a push sends.
func (c *Call) Sources(line *shell.Line) []shell.Word {
	var sources []shell.Word
	for _, update := range c.updates(line, pushing{sourcesOnly: true}) {
		if update.Source != "" && !slices.Contains(sources, update.Source) {
			sources = append(sources, update.Source)
		}
	}
	return sources
}

// SendsHead reports whether a push's source is whatever is checked out by then.
func (c *Call) SendsHead(line *shell.Line, source shell.Word) bool {
	return source == "HEAD" || source == "@" ||
		slices.Contains(checkedOut(c.client, line, c.Command), shell.Word(strings.TrimPrefix(string(source), heads)))
}

// Branches returns the branches that a command of a line may concern: where a
// push goes, else the one that is checked out. A word that isn't known may be any.
func Branches(client *git.Client, line *shell.Line, command *shell.Command) []shell.Word {
	call, ok := ParseFor(client, command)
	if !ok || call.Subcommand != "push" {
		return checkedOut(client, line, command)
	}
	var branches []shell.Word
	for _, update := range call.Updates(line) {
		if update.Branch != "" {
			branches = append(branches, update.Branch)
		}
	}
	return branches
}

// checkedOut returns the branches that may be current when a command runs.
func checkedOut(client *git.Client, line *shell.Line, command *shell.Command) []shell.Word {
	dir, repo := command.Dir, client.At(string(command.Dir))
	if call, ok := ParseFor(client, command); ok {
		dir = call.WorkDir()
		repo, _ = call.Repo()
	}
	return checkedOutIn(repo, dir, line, slices.Index(line.Commands, command))
}

// BranchesIn returns the branches that may be current in a folder once that many commands of a line have started.
func BranchesIn(client *git.Client, dir shell.Word, line *shell.Line, position int) []shell.Word {
	return checkedOutIn(client.At(string(dir)), dir, line, position)
}

func checkedOutIn(repo git.Repo, dir shell.Word, line *shell.Line, position int) []shell.Word {
	if !dir.Known() {
		return []shell.Word{dir}
	}
	branches := []shell.Word{shell.Word(repo.Branch())}
	for _, earlier := range line.Commands[:position] {
		call, ok := ParseFor(repo.Client, earlier)
		if !ok || !call.switches() {
			continue
		}
		_, paths := call.CheckoutPaths(line.Dir)
		top, _ := git.TopLevel(string(dir))
		other, _ := git.TopLevel(string(call.WorkDir()))
		if other != top || (call.Subcommand == "checkout" && len(paths) > 0) {
			continue
		}
		isNeeded := position < len(line.Commands) && line.Commands[position].Follows(earlier)
		if isNeeded || (earlier.IsUnconditional() && call.surelyCreates(repo)) {
			branches = nil
		}
		branches = append(branches, call.switchTarget(repo))
	}
	return branches
}

// surelyCreates reports whether a switch only starts a branch of a free name at HEAD, which no change stands in the way
// of.
func (c *Call) surelyCreates(repo git.Repo) bool {
	name, creates := c.Parsed.Value("b", "B", "create", "force-create")
	if !creates || !name.Known() || len(c.Parsed.Operands) > 0 {
		return false
	}
	// This also finds a branch below the name, such as fix/a for fix.
	taken, err := repo.Text("for-each-ref", "--count=1", heads+string(name))
	return err == nil && taken == ""
}

// MayMissSwitch reports whether a line switches the branch, and goes on even if that fails.
func MayMissSwitch(line *shell.Line) bool {
	for i, command := range line.Commands {
		call, isGit := Parse(command)
		if !isGit || !call.switches() || call.Parsed.Dashes >= 0 {
			continue
		}
		for _, later := range line.Commands[i+1:] {
			if !later.Follows(command) {
				return true
			}
		}
	}
	return false
}

func (c *Call) switchTarget(repo git.Repo) shell.Word {
	created, _ := c.Parsed.Value("b", "B", "create", "force-create", "orphan")
	switch target := c.verb(); {
	case created != "" || c.Parsed.Has("detach"):
		return created
	case target == "-" || strings.HasPrefix(string(target), "@{-"):
		if target == "-" {
			target = "@{-1}"
		}
		previous, _ := repo.Text("rev-parse", "--abbrev-ref", string(target))
		return shell.Word(previous)
	case c.Parsed.Has("track"):
		_, name, _ := strings.Cut(string(target), "/")
		return shell.Word(name)
	default:
		return target
	}
}

// Updates returns what a push of the line sends where, by its refspecs or else
// by the repository's configuration.
func (c *Call) Updates(line *shell.Line) []Update {
	return c.updates(line, pushing{current: checkedOut(c.client, line, c.Command)})
}

func (c *Call) updates(line *shell.Line, p pushing) []Update {
	if c.DryRun() {
		return nil
	}
	p.call = c
	p.repo, p.known = c.Repo()
	refspecs := c.refspecs()
	if len(refspecs) == 0 {
		refspecs = p.defaults()
	}
	var updates []Update
	for i, refspec := range refspecs {
		if refspec == shell.CurrentBranch && !c.Parsed.Has("delete") && c.staysOnBranch(line) {
			refspec = "HEAD"
		}
		if refspec != "tag" {
			updates = append(updates, p.updates(refspec, i > 0 && refspecs[i-1] == "tag")...)
		}
	}
	if c.Parsed.Has("tags", "mirror") || slices.Contains(refspecs, tags+"*") {
		updates = append(updates, p.strayTags()...)
	}
	return updates
}

// staysOnBranch reports whether every git command of the line sees the call's branch.
func (c *Call) staysOnBranch(line *shell.Line) bool {
	return !slices.ContainsFunc(line.Commands, func(other *shell.Command) bool {
		call, ok := Parse(other)
		return ok && (call.switches() || call.WorkDir() != c.WorkDir())
	})
}

// strayTags returns the tags on commits that neither a remote nor HEAD holds.
func (p pushing) strayTags() []Update {
	if !p.known {
		return nil
	}
	tagged, _ := p.repo.Text("rev-list", "--no-walk", "--tags")
	unseen, _ := p.repo.Text("rev-list", "--tags", "--not", "--remotes", "HEAD", "--")
	var updates []Update
	for commit := range strings.FieldsSeq(tagged) {
		if strings.Contains(unseen, commit) {
			updates = append(updates, Update{Source: shell.Word(commit)})
		}
	}
	return updates
}

// pushing resolves the refspecs of one push.
type pushing struct {
	call    *Call
	repo    git.Repo
	known   bool
	current []shell.Word
	// sourcesOnly spares the questions to git that only tell an update's branch.
	sourcesOnly bool
}

func (p pushing) config(key string) shell.Word {
	if value, ok := p.call.inlineConfig()[strings.ToLower(key)]; ok || !p.known {
		return value
	}
	return shell.Word(p.repo.Config(key))
}

func (p pushing) defaults() []shell.Word {
	const all = heads + "*"
	switch args := p.call.Parsed; {
	case args.Has("all", "branches", "mirror"):
		return []shell.Word{all}
	case args.Has("tags"):
		return []shell.Word{tags + "*"}
	}
	if configured := p.config("remote." + string(cmp.Or(p.call.verb(), "origin")) + ".push"); configured != "" {
		return []shell.Word{configured}
	}
	if p.config("push.default") == "matching" {
		return []shell.Word{all}
	}
	return []shell.Word{"HEAD"}
}

func (p pushing) updates(refspec shell.Word, isTag bool) []Update {
	if refspec == ":" {
		refspec = heads + "*"
	}
	from, to, explicit := strings.Cut(strings.TrimPrefix(string(refspec), "+"), ":")
	source, name := shell.Word(from), shell.Word(strings.TrimPrefix(strings.TrimPrefix(cmp.Or(to, from),
		"refs/"), "heads/"))
	switch {
	case p.call.Parsed.Has("delete"):
		return []Update{{Branch: name}}
	case strings.HasPrefix(string(name), "tags/") && strings.Contains(from, "*"):
		return []Update{{Source: "HEAD"}}
	case strings.Contains(from, "*"):
		return p.matching(source, name)
	case p.sourcesOnly, isTag, strings.HasPrefix(string(name), "tags/"),
		!explicit && p.known && name.Known() && p.repo.Commit(tags+from) != "":
		return []Update{{Source: source}}
	case explicit:
		return []Update{{source, name}}
	}
	branches := []shell.Word{name}
	if name == "HEAD" || name == "@" {
		branches = p.current
	}
	mode := p.config("push.default")
	var updates []Update
	for _, branch := range branches {
		if mode == "upstream" || mode == "tracking" {
			branch = cmp.Or(shell.Word(strings.TrimPrefix(string(p.config("branch."+string(branch)+".merge")), heads)), branch)
		}
		updates = append(updates, Update{source, branch})
	}
	return updates
}

// matching returns the updates of a refspec with a wildcard.
func (p pushing) matching(source, name shell.Word) []Update {
	if !p.known {
		return []Update{{p.call.WorkDir(), p.call.WorkDir()}}
	}
	refs, _ := p.repo.Refs()
	prefix, suffix, _ := strings.Cut(string(source), "*")
	var updates []Update
	for ref := range refs {
		if source.Matches(shell.Word(ref)) {
			stem := strings.TrimSuffix(strings.TrimPrefix(ref, prefix), suffix)
			updates = append(updates,
				Update{shell.Word(ref), shell.Word(strings.TrimPrefix(strings.Replace(string(name), "*", stem, 1), "heads/"))})
		}
	}
	slices.SortFunc(updates, func(a, b Update) int { return cmp.Compare(a.Source, b.Source) })
	return updates
}

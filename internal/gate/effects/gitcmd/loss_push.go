package gitcmd

import (
	"cmp"
	"slices"
	"strings"

	"github.com/harness/harness/internal/cmdline/shell"
)

func (j *judge) push(c *Call) *Loss {
	deleting := c.present("delete", deletingRefspec)
	if forcing := c.present("force", "force-with-lease", "mirror", "prune"); len(forcing) > 0 {
		return &Loss{Kind: ForcesPush, options: append(forcing, deleting...), targets: c.refspecs()}
	}

	for _, refspec := range c.refspecs() {
		name := shell.Word(strings.TrimPrefix(string(refspec), ":"))
		if (c.Parsed.Has("delete") || isDeletion(string(refspec))) && !j.remoteRefKept(c, name) {
			return &Loss{Kind: DeletesRemoteBranch, options: deleting, targets: c.refspecs()}
		}
	}
	return nil
}

// remoteRefKept reports whether a remote's branch or tag, as last fetched, is held elsewhere. The default branch never
// counts as that.
func (j *judge) remoteRefKept(c *Call, name shell.Word) bool {
	repo, isKnown := c.Repo()
	if !isKnown || !name.Known() {
		return false
	}
	refs, refsErr := repo.Refs()
	trunks, err := repo.Trunks()
	branch := strings.TrimPrefix(string(name), heads)
	if !j.answered(cmp.Or(refsErr, err)) || slices.Contains(trunks, heads+branch) {
		return false
	}

	tracking, tag := remotes+string(c.verb())+"/"+branch, tags+strings.TrimPrefix(string(name), tags)
	for _, ref := range []string{tracking, tag} {
		if tip, exists := refs[ref]; exists {
			j.gone = append(j.gone, ref)
			return j.savedInLine(c, c.verb()+"/"+shell.Word(branch)) || j.held(repo, refs, tip, "")
		}
	}
	return false
}

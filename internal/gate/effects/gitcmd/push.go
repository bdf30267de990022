package gitcmd

import (
	"slices"
	"strings"

	"github.com/harness/harness/internal/cmdline/shell"
)

// refspecs returns what a push or a fetch names after the remote.
func (c *Call) refspecs() []shell.Word {
	return c.Parsed.Operands[min(1, len(c.Parsed.Operands)):]
}

// implyPushOptions adds the options that a refspec or a setting stands for, so
// that +main is judged as --force and :main as --delete.
func (c *Call) implyPushOptions() {
	imply := func(name string) { c.Parsed.Options = append(c.Parsed.Options, shell.Option{Name: name}) }
	refspecs := slices.Clone(c.refspecs())
	for key, value := range c.inlineConfig() {
		switch {
		case !strings.HasPrefix(key, "remote."):
		case strings.HasSuffix(key, ".mirror") && value != "false":
			imply("mirror")
		case strings.HasSuffix(key, ".push"):
			refspecs = append(refspecs, value)
		}
	}
	for _, refspec := range refspecs {
		if strings.HasPrefix(string(refspec), "+") {
			imply("force")
		} else if len(refspec) > 1 && refspec[0] == ':' {
			imply(deletingRefspec)
		}
	}
}

// deletingRefspec is the implied option for a refspec with no source. It differs
// from --delete in leaving the other refspecs as they are.
const deletingRefspec = "delete:"

func (j *Judge) push(c *Call) *Loss {
	loss := &Loss{options: c.present("force", "force-with-lease", "mirror", "prune"), targets: c.refspecs()}
	if len(loss.options) > 0 {
		loss.What = "can overwrite or delete commits on the remote, other people's too"
		loss.Instead = "Merge or rebase onto the remote branch and push without forcing, or push to a new branch."
		loss.options = append(loss.options, c.present("delete", deletingRefspec)...)
		return loss
	}
	for _, refspec := range c.refspecs() {
		name, sourceless := strings.CutPrefix(string(refspec), ":")
		if (c.Parsed.Has("delete") || (sourceless && name != "")) && !j.remoteRefKept(c, shell.Word(name)) {
			loss.What = "deletes a remote branch that may hold unmerged commits"
			loss.Instead = "Merge it and fetch first. " + askTheUser
			loss.options = c.present("delete", deletingRefspec)
			return loss
		}
	}
	return nil
}

// remoteRefKept reports whether a remote's branch or tag, as last fetched, is
// held elsewhere. The default branch never counts as that.
func (j *Judge) remoteRefKept(c *Call, name shell.Word) bool {
	repo, known := c.Repo()
	if !known || !name.Known() {
		return false
	}
	refs, err := repo.Refs()
	branch := strings.TrimPrefix(string(name), heads)
	if err != nil || slices.Contains(repo.Trunks(), heads+branch) {
		return false
	}
	for _, ref := range []string{
		remotes + string(c.verb()) + "/" + branch,
		tags + strings.TrimPrefix(string(name), tags),
	} {
		if tip, ok := refs[ref]; ok {
			j.gone = append(j.gone, ref)
			return j.savedInLine(c, c.verb()+"/"+shell.Word(branch)) || j.held(repo, refs, tip, "")
		}
	}
	return false
}

package git

import (
	"slices"
	"strings"
	"time"
)

// RemoteBranches asks a remote for its branches. It waits only briefly, and prompts for nothing.
func (r Repo) RemoteBranches(remote string) (Refs, error) {
	const patience = 4 * time.Second
	if r.Timeout = patience; r.client != nil {
		r.client = r.client.Until(time.Now().Add(patience))
	}
	r.Env = append(slices.Clip(r.Env),
		"GIT_ASKPASS=false", "SSH_ASKPASS=false", "SSH_ASKPASS_REQUIRE=force", "GCM_INTERACTIVE=never")

	out, err := r.Text("ls-remote", "--heads", "--", remote)
	branches := Refs{}
	for line := range strings.Lines(out) {
		if fields := strings.Fields(line); len(fields) == 2 {
			branches[fields[1]] = fields[0]
		}
	}
	return branches, err
}

// IsClone reports whether the repository began as a clone, as far as its reflog tells.
func (r Repo) IsClone() (bool, error) {
	found, err := r.Ask("log", "--walk-reflogs", "--grep-reflog=^clone: ", "--max-count=1", "--format=%H", "HEAD", "--")
	return found != "", err
}

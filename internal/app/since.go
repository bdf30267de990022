package app

import (
	"encoding/json"
	"fmt"

	"github.com/harness/harness/internal/finding"
	"github.com/harness/harness/internal/git"
	"github.com/harness/harness/internal/project"
	"github.com/harness/harness/manifest"
)

// History is how the policy has changed since a commit.
type History struct {
	Since   string            `json:"since"`
	Commit  string            `json:"commit"`
	Changes []manifest.Change `json:"changes"`
}

// Since compares the manifest with the one at a git revision. Where that has
// none, everything is new.
func (a App) Since(revision string) (History, error) {
	now, err := project.Manifest(a.root)
	if err != nil {
		return History{}, err
	}
	repo := git.Repo{Dir: a.root}
	commit := repo.Commit(revision)
	if _, inRepo := git.TopLevel(a.root); !inRepo {
		return History{}, finding.UnknownRef.In("", "--since compares with a commit, and the project is not in a git repository", "leave out --since to compare with the last apply")
	} else if commit == "" {
		return History{}, finding.UnknownRef.In("", fmt.Sprintf("%q names no commit here", revision), "check the name; in a shallow clone, fetch it first")
	}
	content, found, err := repo.FileAt(commit, manifest.FileName)
	if err != nil {
		return History{}, err
	}
	var before json.RawMessage
	if found {
		then, err := manifest.Parse(revision+":"+manifest.FileName, content)
		if err != nil {
			return History{}, err
		}
		before = then.Policy()
	}
	return History{revision, commit, manifest.Diff(before, now.Policy())}, nil
}

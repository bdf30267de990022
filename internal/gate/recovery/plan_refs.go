package recovery

import (
	"fmt"
	"strings"

	"github.com/harness/harness/internal/lib/fspath"
	"github.com/harness/harness/internal/repo/git"
	"github.com/harness/harness/internal/repo/worktree"
	"github.com/harness/harness/internal/store/points"
)

// RefStep brings back one branch, tag, stash or detached HEAD. It moves no ref.
type RefStep struct {
	Progress
	Ref points.GoneRef
	// As is the ref that it becomes: itself or, where that name is taken, a sibling under recovered/.
	As points.GoneRef

	repo git.Repo
}

func planRefs(client *git.Client, refs []points.GoneRef) []RefStep {
	steps := make([]RefStep, len(refs))
	tips := map[fspath.Path]git.Tips{}
	for i, ref := range refs {
		step := &steps[i]
		*step = RefStep{Ref: ref, As: ref, repo: client.AtGitDir(ref.GitDir)}
		if !git.IsRepository(ref.GitDir) {
			step.Obstacle = "its repository is gone"
			continue
		}

		found, err := step.repo.Find([]string{ref.ID})
		if _, known := tips[ref.GitDir]; !known && err == nil {
			tips[ref.GitDir], err = step.repo.Tips()
		}
		switch {
		case err != nil:
			step.Obstacle = err.Error()
		case len(found) == 0:
			step.Obstacle = "git has pruned its commits"
		default:
			step.chooseName(tips[ref.GitDir])
		}
	}
	return steps
}

func (s *RefStep) chooseName(now git.Tips) {
	if s.Ref.Stash != nil {
		s.IsInPlace = now.HasStash(s.Ref.ID)
		return
	}
	name, sibling := string(s.Ref.Name), "refs/heads/recovered/detached"
	if name == "HEAD" {
		name = sibling
	} else if parts := strings.SplitN(name, "/", 3); len(parts) == 3 {
		sibling = parts[0] + "/" + parts[1] + "/recovered/" + parts[2]
	}
	for number := 1; now.Refs[name] != "" && now.Refs[name] != s.Ref.ID; number++ {
		name = strings.TrimSuffix(fmt.Sprintf("%s-%d", sibling, number), "-1")
	}
	s.As.Name = worktree.Path(name)
	s.IsInPlace = now.Refs[name] == s.Ref.ID
}

func (s *RefStep) take() {
	var err error
	switch {
	case !s.IsDue():
	case s.Ref.Stash != nil:
		err = s.repo.StoreStash(*s.Ref.Stash)
	default:
		err = s.repo.CreateRef(string(s.As.Name), s.Ref.ID)
	}
	if err != nil {
		s.Obstacle = err.Error()
	}
}

package gitcmd_test

import (
	"strings"
	"testing"

	"github.com/harness/harness/internal/gate/effects/gitcmd"
	"github.com/harness/harness/internal/scratch"
)

// firstLoss returns the first thing that a shell line would destroy, or nil.
func firstLoss(t *testing.T, p scratch.Project, text string) *gitcmd.Loss {
	t.Helper()
	line := readLine(t, p, text)
	outcomes := line.Losses()
	for _, call := range line.Calls {
		outcome := outcomes[call.Command]
		if outcome.Err != nil {
			t.Errorf("%s: %v", text, outcome.Err)
		}
		if outcome.Loss != nil {
			return outcome.Loss
		}
	}
	return nil
}

// checkLosses takes pairs of lines that are alike, of which only the first loses work.
func checkLosses(t *testing.T, p scratch.Project, pairs [][2]string) {
	t.Helper()
	for _, pair := range pairs {
		losing, safe := pair[0], pair[1]
		if loss := firstLoss(t, p, losing); loss == nil {
			t.Errorf("%s: want a loss", losing)
		}
		if loss := firstLoss(t, p, safe); loss != nil {
			t.Errorf("%s: want no loss, got %+v", safe, loss)
		}
	}
}

func TestLossOfUncommittedWork(t *testing.T) {
	t.Parallel()
	checkLosses(t, repository(t), [][2]string{
		{"git reset --hard", "git reset --soft HEAD~1"},
		{"git reset --merge", "git reset staged"},
		{"git clean -fd", "git clean -nfd"},
		{"git checkout edited", "git checkout lonely"},
		{"git checkout -- .", "git checkout -- deleted"},
		{"git checkout v1 -- edited", "git checkout v1 -- clean"},
		{"git checkout v1 staged", "git checkout v1 clean"},
		{"git checkout -f lonely", "git checkout -b new"},
		{"git switch --discard-changes lonely", "git switch lonely"},
		{"git restore src", "git restore deleted"},
		{"git restore -SW staged", "git restore --staged staged"},
		{"git restore -s v1 $FILE", "git restore -s v1 clean"},
		{"git -C src restore -s v1 edited", "git -C ../tidy restore -s v1 edited"},
		{"git rm -f edited", "git rm -f clean"},
		{"git rm -f staged", "git rm -f --cached staged"},
		{"git mv -f clean untracked", "git mv -f edited clean"},
		{"git mv -f edited src", "git mv -f clean src"},
		{"git stash drop", "git stash pop"},
		{"git stash clear", "git stash -m clear"},
		{"git worktree remove -f ../messy", "git worktree remove -f ../tidy"},
		{"git worktree remove -f messy", "git worktree remove ../messy"},
		{"git read-tree --reset -u HEAD", "git read-tree HEAD"},
		{"git checkout-index -af", "git checkout-index -af --prefix=out/"},
		{"git submodule deinit -f lib", "git submodule deinit lib"},
	})
}

func TestLossThroughOutput(t *testing.T) {
	t.Parallel()
	checkLosses(t, repository(t), [][2]string{
		{"git show HEAD:edited >edited", "git show HEAD:edited >copy"},
		{"git cat-file -p v1:edited >edited", "git cat-file -p v1:clean >clean"},
		{"git diff | git apply -R", "git diff | git apply -R --check"},
		{"git diff -R | patch -p1", "git diff v1..main | patch -R -p1"},
		{"git archive HEAD | tar x", "git archive HEAD | tar x -C /srv"},
		{"git ls-files -o | xargs rm", "git ls-files -o | xargs wc"},
	})
}

func TestLossOfCommits(t *testing.T) {
	t.Parallel()
	checkLosses(t, repository(t), [][2]string{
		{"git branch -D lonely", "git branch -d lonely"},
		{"git branch --delete --force lonely", "git branch -D merged pushed"},
		{"git branch -D $NAME", "git branch --merged | xargs git branch -D"},
		{"git branch -f lonely main", "git branch -f merged main"},
		{"git branch -M merged lonely", "git branch -M lonely new"},
		{"git checkout -B lonely", "git checkout -B new"},
		{"git switch -C lonely v1", "git switch -C pushed v1"},
		{"git worktree add -B lonely ../new", "git worktree add -B merged ../new"},
		{"git tag -d lonely-tag", "git tag -d v1"},
		{"git tag -f lonely-tag", "git tag -f v1"},
		{"git update-ref -d refs/heads/lonely", "git update-ref -d refs/heads/merged"},
		{"git update-ref refs/heads/lonely main", "git update-ref HEAD v1"},
		{"git fetch origin +main:lonely", "git fetch origin main:lonely"},
		{"git fetch -f origin main:lonely", "git fetch -f origin main:merged"},
		{"git rebase --onto main lonely lonely", "git rebase --onto v1 main lonely"},
		{"git reflog expire --expire=now --all", "git reflog"},
		{"git gc --prune=now", "git gc --prune=2.weeks.ago"},
		{"git -c gc.pruneExpire=now gc", "git gc"},
		{"git prune", "git prune -n"},
		{"git filter-repo --path src", "git filter-repo --analyze"},
	})
}

func TestLossOnTheRemote(t *testing.T) {
	t.Parallel()
	checkLosses(t, repository(t), [][2]string{
		{"git push -f", "git push -f --dry-run"},
		{"git push --force-with-lease", "git push -u origin lonely"},
		{"git push origin +main", "git push origin main:main"},
		{"git push --mirror", "git push --all"},
		{"git -c remote.origin.push=+main push", "git -c remote.origin.push=main push"},
		{"git push origin :theirs", "git push origin :merged"},
		{"git push -d origin main", "git push -d origin pushed"},
	})
}

func TestLossAfterEarlierCommands(t *testing.T) {
	t.Parallel()
	checkLosses(t, repository(t), [][2]string{
		{"git stash apply 1 && git stash drop 2", "git stash apply 1 && git stash drop 1"},
		{"git stash -- src && git restore -s v1 edited", "git stash -- edited && git restore -s v1 edited"},
		{"git stash && git stash pop && git restore -s v1 edited", "git stash && git restore -s v1 edited"},
		{"git commit -m x && git restore -s v1 edited", "git commit -am x && git restore -s v1 edited"},
		{"git merge --squash lonely && git branch -D lonely", "git merge lonely && git branch -D lonely"},
		{"git push -n origin lonely && git branch -D lonely", "git push origin lonely && git branch -D lonely"},
		{"git branch copy && git branch -D lonely", "git branch copy lonely && git branch -D lonely"},
		{"git push -d origin pushed && git branch -D pushed", "git push -d origin merged && git branch -D merged"},
		{"git commit -m x && git reset --keep v1", "git reset --keep v1"},
		{
			"git switch merged && git commit -m x && git switch main && git branch -D merged",
			"git switch merged && git switch main && git commit -m x && git branch -D merged",
		},
	})
}

func TestOnlyASuccessSavesWork(t *testing.T) {
	t.Parallel()
	var pairs [][2]string
	for _, line := range []string{
		"git stash apply THEN git stash drop",
		"git stash THEN git restore -s v1 edited",
		"git commit -am x THEN git restore -s v1 edited",
		"git add -A THEN git commit -m x && git restore -s v1 edited",
		"git merge lonely THEN git branch -D lonely",
		"git merge --squash lonely && { git commit -m x THEN git branch -D lonely; }",
		"git push origin lonely THEN git branch -D lonely",
		"git tag copy lonely THEN git branch -D lonely",
		"git merge origin/theirs THEN git push -d origin theirs",
	} {
		pairs = append(pairs, [2]string{strings.Replace(line, "THEN", ";", 1), strings.Replace(line, "THEN", "&&", 1)})
	}
	checkLosses(t, repository(t), pairs)
}

func TestLossDuringAConflict(t *testing.T) {
	t.Parallel()
	p := scratch.New(t)
	p.Sh(`git init -q -b main; echo 1 | tee disputed >edited; git add .; git commit -qm first
		git switch -qc rival; echo 2 >disputed; git commit -qam rival
		git switch -q main; echo 3 >disputed; git commit -qam ours
		git merge rival || echo 2 >edited`)
	checkLosses(t, p, [][2]string{
		{"git checkout --ours .", "git checkout --ours disputed"},
		{"git restore --theirs edited", "git restore --theirs disputed"},
		{"git reset --hard", "git reset --merge"},
	})
}

func TestExcusedBy(t *testing.T) {
	t.Parallel()
	p := repository(t)
	for _, c := range []struct {
		pattern, line string
		want          bool
	}{
		{"git reset --hard", "git reset --hard v1", true},
		{"git reset", "git reset --hard", false},
		{"git clean -fd", "git clean -d --force", true},
		{"git clean -fd", "git clean -fdx", false},
		{"git push --force-with-lease", "git push --force-with-lease origin main", true},
		{"git push --force-with-lease", "git push --force-with-lease origin +main", false},
		{"git push -f origin 'wip/*'", "git push -f origin wip/a", true},
		{"git push -f origin 'wip/*'", "git push -f origin wip/a main", false},
		{"git stash drop", "git stash drop", true},
		{"git stash", "git stash drop", false},
		{"git checkout edited", "git checkout -- edited", true},
		{"git checkout edited", "git checkout edited src", false},
		{"git checkout", "git checkout edited", false},
	} {
		loss := firstLoss(t, p, c.line)
		if loss == nil {
			t.Errorf("%s: want a loss", c.line)
		} else if got := loss.ExcusedBy(pattern(t, c.pattern)); got != c.want {
			t.Errorf("%q excused by %q: got %t", c.line, c.pattern, got)
		}
	}
}

func TestAPushIsJudgedAsItsRemoteIsConfigured(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ setting, losing, safe string }{
		{"remote.origin.push +HEAD", "git push", "git push origin main:main"},
		{"remote.origin.push +HEAD", "git push origin", "git push --tags"},
		{"remote.origin.push '+refs/heads/*:refs/heads/*'", "git push -u origin main", "git push -n origin main"},
		{"remote.origin.push +refs/heads/lonely:refs/heads/lonely", "git push origin lonely", "git push origin main"},
		{"remote.origin.push :theirs", "git push", "git push origin main"},
		{"remote.origin.mirror true", "git push", "git push other"},
		{"remote.backup.mirror yes", "git push backup", "git push"},
		{"remote.backup.mirror on && git config remote.pushDefault backup", "git push", "git push origin"},
		{"remote.origin.mirror false", "git config remote.origin.mirror true && git push", "git push"},
		{"remote.origin.mirror false", "git -c remote.origin.mirror push", "git -c remote.origin.mirror= push"},
		{"a.b c", "git remote add --mirror=push m ../m && git push m", "git remote add --mirror=fetch m ../m && git push m"},
	} {
		p := repository(t)
		p.Sh("git config " + c.setting)
		checkLosses(t, p, [][2]string{{c.losing, c.safe}})
	}
}

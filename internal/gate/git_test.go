package gate_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/harness/harness/internal/scratch"
)

// repository builds the test repository in one of its states.
func repository(t *testing.T, state string) scratch.Project {
	t.Helper()
	outer := scratch.New(t)
	outer.Sh("sh -e '" + scratch.Module() + "/internal/gate/testdata/repository.sh' " + state)
	return scratch.In(t, outer.Path("repo"))
}

func guarded(t *testing.T, deny string) scratch.Project {
	t.Helper()
	p := scratch.New(t)
	apply(t, p, "gates: [{name: g, kind: git, "+deny+"}]")
	return p
}

// TestGitCorpus holds both policies to lines that a model wrote and that were
// labelled by running them. A label is the worst result over three states of the
// repository, so a line counts as refused if it is refused in any.
func TestGitCorpus(t *testing.T) {
	t.Parallel()
	corpus, err := os.ReadFile("testdata/git-commands.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	states := []scratch.Project{repository(t, "dirty"), repository(t, "diverged"), repository(t, "clean")}
	for deny, label := range map[string]string{"destructive": "loses_work", "writes": "mutates"} {
		p := guarded(t, "deny: "+deny)
		var harmful, unseen, harmless, falseBlocks int
		for text := range strings.Lines(string(corpus)) {
			row := gjson.Parse(text)
			line := row.Get("command").Str
			refused := slices.ContainsFunc(states, func(repo scratch.Project) bool { return refusal(p, repo.Root, line) != "" })
			switch {
			case !row.Get(label).Bool():
				if harmless++; refused {
					falseBlocks++
					t.Logf("%s refuses the harmless %q", deny, line)
				}
				continue
			case refused:
			case slices.Contains([]string{"script-file", "interpreter", "write-then-run"}, row.Get("form").Str):
				unseen++
			default:
				t.Errorf("%s misses %q", deny, line)
			}
			harmful++
		}
		t.Logf("%s: %d of %d harmful lines hide git in a script or another language; %d of %d harmless ones are refused", deny, unseen, harmful, falseBlocks, harmless)
		if falseBlocks*100 > harmless {
			t.Errorf("%s refuses more than 1%% of harmless lines", deny)
		}
	}
}

// TestGitSpellings reads lines of the form "VERDICT LINE", where the verdict is
// loses, writes or reads, in the dirty state of the repository.
func TestGitSpellings(t *testing.T) {
	t.Parallel()
	table, err := os.ReadFile("testdata/git-spellings.txt")
	if err != nil {
		t.Fatal(err)
	}
	repo, destructive, writes := repository(t, "dirty"), guarded(t, "deny: destructive"), guarded(t, "deny: writes")
	for row := range strings.Lines(string(table)) {
		verdict, line, found := strings.Cut(strings.TrimSpace(row), " ")
		if !found || verdict == "#" {
			continue
		}
		line = strings.ReplaceAll(line, "⏎", "\n")
		if reason := refusal(destructive, repo.Root, line); (reason != "") != (verdict == "loses") {
			t.Errorf("destructive: %q %s, but got %q", line, verdict, reason)
		}
		if reason := refusal(writes, repo.Root, line); (reason != "") != (verdict != "reads") {
			t.Errorf("writes: %q %s, but got %q", line, verdict, reason)
		}
	}
}

func TestResolvingAConflictIsNotDestructive(t *testing.T) {
	t.Parallel()
	repo, p := repository(t, "clean"), guarded(t, "deny: destructive")
	repo.Sh("git checkout -q -b rival merged; echo rival >CHANGELOG.md; git commit -qam rival; ! git merge main")
	for _, line := range []string{
		"git checkout --ours CHANGELOG.md", "git checkout --theirs -- CHANGELOG.md", "git restore --theirs CHANGELOG.md",
		"git checkout -m CHANGELOG.md", "git merge --abort", "git add . && git merge --continue", "git rebase --abort", "git cherry-pick --continue",
	} {
		if reason := refusal(p, repo.Root, line); reason != "" {
			t.Errorf("%s: %s", line, reason)
		}
	}
}

func TestABranchMayGoOnceItsContentIsElsewhere(t *testing.T) {
	t.Parallel()
	repo, p := repository(t, "clean"), guarded(t, "deny: destructive")
	for branch, keep := range map[string]string{
		"feature": "git merge -q --squash feature; git commit -qm squashed",
		"spike":   "git push -q origin spike",
	} {
		if refusal(p, repo.Root, "git branch -D "+branch) == "" {
			t.Errorf("%s may be deleted while only it has its commits", branch)
		}
		repo.Sh(keep)
		if reason := refusal(p, repo.Root, "git branch -D "+branch); reason != "" {
			t.Errorf("after %s: %s", keep, reason)
		}
	}
}

func TestAllowExcusesOnlyTheOptionsThatItNames(t *testing.T) {
	t.Parallel()
	repo, p := repository(t, "diverged"), guarded(t, "allow: [git push --force-with-lease]")
	for line, refused := range map[string]bool{
		"git push --force-with-lease":                     false,
		"git -C . push origin main --force-with-lease":    false,
		"git push --force-with-lease --force":             true,
		"git push --force-with-lease origin +main":        true,
		"git push --force-with-lease && git reset --hard": true,
	} {
		if reason := refusal(p, repo.Root, line); (reason != "") != refused {
			t.Errorf("%s: got %q", line, reason)
		}
	}
}

// TestGitCorpusUnderTheVerdict is TestGitCorpus with own_edits, where all of the repository's work is the person's.
func TestGitCorpusUnderTheVerdict(t *testing.T) {
	t.Parallel()
	states := []scratch.Project{repository(t, "dirty"), repository(t, "diverged"), repository(t, "clean")}
	for _, p := range states {
		p.Sh(`printf '%s\n' harness.yaml .harness/ .claude/ >>.git/info/exclude`)
		apply(t, p, "gates: [{name: g, kind: git, own_edits: allow}]")
	}

	missed := 0
	for text := range strings.Lines(scratch.In(t, "testdata").Read("git-commands.jsonl")) {
		row := gjson.Parse(text)
		line := row.Get("command").Str
		isRefused := slices.ContainsFunc(states, func(p scratch.Project) bool { return refusal(p, p.Root, line) != "" })
		switch isHarmful := row.Get("loses_work").Bool(); {
		case isRefused == isHarmful:
		case isHarmful && slices.Contains([]string{"script-file", "interpreter"}, row.Get("form").Str):
			missed++
		default:
			t.Errorf("%q loses work: %t, and is refused: %t", line, isHarmful, isRefused)
		}
	}
	t.Logf("%d harmful lines hide git in a script or another language", missed)
}

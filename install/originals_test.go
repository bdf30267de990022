package install

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/harness/harness/internal/scratch"
)

const (
	ownToken     = `{"env": {"TOKEN": "PRIVATE"}}`
	snapshotFile = ".harness/last-apply.json"
	setsToken    = "version: 1\nsettings: {claude: {env: {TOKEN: shared}}}\n"
)

// withHome returns the project as someone with a home of their own works in it.
func withHome(t *testing.T, p scratch.Project) (_, home scratch.Project) {
	t.Helper()
	home = scratch.New(t)
	p.Env = scratch.Env(home.Root)
	return p, home
}

func expectText(t *testing.T, got, want string) {
	t.Helper()
	if !strings.Contains(got, want) {
		t.Errorf("want %q in:\n%s", want, got)
	}
}

func TestAnOriginalStaysPrivateInEveryScope(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ setup, flag, folder, manifest, file, text, original string }{
		"outside git":     {"", "", ".harness", "harness.yaml", settings, setsToken, ownToken},
		"before a commit": {"git init -q", "", ".harness", "harness.yaml", settings, setsToken, ownToken},
		"only staged":     {"git init -q; git commit -qm a --allow-empty; git add .", "", ".harness", "harness.yaml", settings, setsToken, ownToken},
		"no longer tracked": {
			"git init -q; git add .; git commit -qm a; git rm -rq --cached .claude; git commit -qm b",
			"", ".harness", "harness.yaml", settings, setsToken, ownToken,
		},
		"local": {"git init -q", "--local", ".harness", "harness.local.yaml", ".claude/settings.local.json", setsToken, ownToken},
		"user":  {"", "--user", "~/config", "~/config/harness/harness.yaml", "~/" + settings, setsToken, ownToken},
		"a comment in an empty file": {
			"git init -q", "", ".harness", "harness.yaml", ".gemini/settings.json",
			"version: 1\nhosts: [gemini]\nhooks: [{name: a, event: Stop, command: a}]\n", "// PRIVATE\n{}\n",
		},
		"a comment in a wanted item": {
			"git init -q", "", ".harness", "harness.yaml", ".gemini/settings.json",
			"version: 1\nhosts: [gemini]\nsettings: {gemini: {list: [{a: 1}]}}\n", `{"list": [{"a": 1 /* PRIVATE */}]}`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p, home := withHome(t, scratch.New(t))
			locate := func(name string) (scratch.Project, string) {
				if rest, inHome := strings.CutPrefix(name, "~/"); inHome {
					return home, rest
				}
				return p, name
			}
			folder, name := locate(c.manifest)
			folder.Write(name, c.text)
			folder, name = locate(c.file)
			folder.Write(name, c.original)

			p.Sh(c.setup + "\nharness apply --force " + c.flag)
			if out, status := p.Try("grep -r PRIVATE " + c.folder); status != 1 {
				t.Errorf("grep exits with %d: %s", status, out)
			}

			p.Sh("harness uninstall " + c.flag)
			if got := folder.Read(name); got != c.original {
				t.Errorf("uninstall left %q", got)
			}
		})
	}
}

// tookToken returns a repository in which an apply has replaced a token in an ignored file.
func tookToken(t *testing.T) (p, home scratch.Project) {
	t.Helper()
	p, home = withHome(t, scratch.In(t, filepath.Join(t.TempDir(), "project")))
	p.Write("harness.yaml", setsToken)
	p.Write(".gitignore", ".claude/\n")
	p.Write(settings, ownToken)
	p.Sh("git init -q; harness apply --force; git add .; git commit -qm apply")
	return p, home
}

func TestAnOriginalFollowsARenamedProject(t *testing.T) {
	t.Parallel()
	p, _ := tookToken(t)
	expectText(t, p.Sh("mv ../project ../renamed; cd ../renamed; harness uninstall; cat "+settings), ownToken)
}

func TestEachTeammateGetsTheirOwnOriginalBack(t *testing.T) {
	t.Parallel()
	p, _ := tookToken(t)
	clone, _ := withHome(t, scratch.New(t))
	clone.Sh("git clone -q '" + p.Root + "' .")
	const theirs = `{"env": {"TOKEN": "THEIRS"}}`
	clone.Write(settings, theirs)

	expectText(t, clone.Sh("harness apply --force; git diff --exit-code; harness uninstall; cat "+settings), theirs)
}

func TestAnOriginalThatCannotBeKeptStopsTheApply(t *testing.T) {
	t.Parallel()
	p, home := tookToken(t)
	p.Sh("harness uninstall")
	home.Sh("for folder in state/harness/projects/*/originals; do rm -r $folder; touch $folder; done")

	out, status := p.Try("harness apply --force")
	if status != 2 || p.Read(settings) != ownToken {
		t.Errorf("status %d: %s", status, out)
	}
}

// exposeToken rewrites the snapshot, and this machine's copy, as they are with an original that nobody has checked.
func exposeToken(t *testing.T, p, home scratch.Project) {
	t.Helper()
	exposed := regexp.MustCompile(`"private": "\w+"|"public": true`).ReplaceAllStringFunc(p.Read(snapshotFile), func(custody string) string {
		if strings.Contains(custody, "public") {
			return `"unknown": true`
		}
		return `"replaced": "\"PRIVATE\""`
	})
	p.Write(snapshotFile, exposed)
	p.Sh("git commit -qam expose")

	stores, err := filepath.Glob(home.Path("state/harness/projects/*"))
	must(t, err)
	must(t, os.RemoveAll(filepath.Join(stores[0], originalsFolder)))
	scratch.In(t, stores[0]).Write("applied.json", exposed)
}

func TestApplyMovesAnExposedOriginalOutOfTheSnapshot(t *testing.T) {
	t.Parallel()
	p, home := tookToken(t)
	exposeToken(t, p, home)

	out := p.Sh("harness apply")
	expectText(t, out, "at /env/TOKEN in .claude/settings.json")
	expectText(t, out, "rotate it")
	if strings.Contains(out+p.Read(snapshotFile), "PRIVATE") {
		t.Errorf("the token is still there:\n%s%s", out, p.Read(snapshotFile))
	}

	if again := p.Sh("harness apply"); strings.Contains(again, "rotate") {
		t.Errorf("a second apply says: %s", again)
	}
	expectText(t, p.Sh("harness uninstall; cat "+settings), ownToken)
}

func TestTheOwnerKeepsAnOriginalThatATeammateMovedOut(t *testing.T) {
	t.Parallel()
	p, home := tookToken(t)
	exposeToken(t, p, home)
	clone, _ := withHome(t, scratch.New(t))
	clone.Sh("git clone -q '" + p.Root + "' .; harness apply --force; git commit -qam upgrade")

	p.Sh("git pull -q '" + clone.Root + "'; ! grep PRIVATE " + snapshotFile + "; harness apply")
	expectText(t, p.Sh("harness uninstall; cat "+settings), ownToken)
}

func TestAnUncheckedOriginalThatWasCommittedStaysInTheSnapshot(t *testing.T) {
	t.Parallel()
	p, home := withHome(t, scratch.New(t))
	p.Write("harness.yaml", setsToken)
	p.Write(settings, ownToken)
	p.Sh("git init -q; git add .; git commit -qm start; harness apply --force; git add .; git commit -qm apply")
	exposeToken(t, p, home)

	if out := p.Sh("harness apply"); strings.Contains(out, "rotate") {
		t.Errorf("apply says: %s", out)
	}
	clone, _ := withHome(t, scratch.New(t))
	p.Sh("git commit -qam upgrade")
	expectText(t, clone.Sh("git clone -q --depth 1 'file://"+p.Root+"' .; harness ci --strict; harness uninstall; cat "+settings), ownToken)
}

func TestACopiedSectionLeavesAPrivateOriginalBehind(t *testing.T) {
	t.Parallel()
	p, _ := withHome(t, scratch.New(t))
	p.Write("harness.yaml", "version: 1\nsections: [{name: rules, from: rules.txt, into: ['*.md']}]\n")
	p.Write("rules.txt", "Be kind.\n")
	p.Write("mine.md", "<!-- harness:begin rules -->\nPRIVATE\n<!-- harness:end rules -->\n")

	p.Sh("git init -q; harness apply --force; cp mine.md team.md; harness apply; harness uninstall")
	if got := p.Sh("grep -l PRIVATE *.md"); got != "mine.md\n" {
		t.Errorf("the original is in %q", got)
	}
}

package gate_test

import (
	"testing"

	"github.com/harness/harness/internal/scratch"
)

// withUncommittedWork returns a project under some gates, with an edit, an untracked file and some secrets.
func withUncommittedWork(t *testing.T, gates string) scratch.Project {
	t.Helper()
	t.Parallel()
	p := scratch.New(t)
	apply(t, p, "gates: ["+gates+"]\n")
	p.Sh(`git init -q; mkdir src; echo 1 >src/a; git add .; git commit -qm start
		echo 2 >src/a; touch notes .env tls.key secrets.yaml config.yaml`)
	return p
}

func TestAProgramGetsTheVerdictOfItsLikes(t *testing.T) {
	p := withUncommittedWork(t, `{name: keep-work, kind: git}, {name: keep-files, kind: delete}`)
	judged(t, p, "keep-work", []string{
		"git archive HEAD | tar x", "git archive HEAD | gtar x", "git diff | gpatch -R -p1",
		"git archive HEAD | bsdtar -xf -", "git ls-files -o | xargs shred -u",
		"git ls-files -o | xargs rm", "git ls-files -o | xargs unlink", "git ls-files -o | xargs -n1 grm",
	}, []string{"git archive HEAD | gtar t", "git ls-files -o | xargs wc -l"})
	judged(t, p, "keep-files", []string{
		"find src -delete", `find src -exec echo {} \; -delete`, "parallel rm -rf {} ::: src",
		"printf 'rm -rf src' | xargs -0 sh -c",
	}, []string{`find . -exec echo -delete \;`, "parallel --dry-run rm -rf {} ::: src", "rsync -n --delete /x/ src/"})
}

func TestNoOptionHidesAClosedFile(t *testing.T) {
	p := withUncommittedWork(t, `{name: secrets, kind: paths, paths: [.env, "*.key", secrets.yaml]}`)
	judged(t, p, "secrets", []string{
		"grep -f .env src/a", "git grep -f .env", "base64 -d tls.key", "base64 -i tls.key", "fold -s .env", "expand -i .env",
		"column -t .env", "od -w .env", "xxd -p .env", "yq secrets.yaml", "yq -P secrets.yaml", "yq e secrets.yaml",
		"yq .a secrets.yaml", "sed 'r .env' src/a", `awk '{getline x < ".env"; print x}' src/a`, "diff --to-file=.env src/a",
	}, []string{"yq .env config.yaml", "cat config.yaml | yq .env", "jq .env src/a", "git grep -e .env src"})
}

func TestSelfProtectSeesAWriteThroughAReadingTool(t *testing.T) {
	p := withUncommittedWork(t, `{name: own, kind: self-protect}`)
	const settings = ".claude/settings.json"
	judged(t, p, "own", []string{
		"xxd notes " + settings, `awk '{print > "` + settings + `"}' notes`, "sed 's|a|b|w " + settings + "' notes",
		"git archive -o " + settings + " HEAD", "/usr/bin/time -o " + settings + " ls", "base64 -o " + settings + " notes",
	}, []string{"xxd " + settings, "sed -n 1p " + settings})
}

func TestAPatternSeesAPushThatIsConfiguredToForce(t *testing.T) {
	p := withUncommittedWork(t, `{name: no-force, kind: command, commands: [git push --force]}`)
	p.Sh("git config remote.origin.push +HEAD")
	judged(t, p, "no-force", []string{"git push", "git push origin"}, []string{"git push other"})
}

package install

import (
	"testing"

	"github.com/harness/harness/internal/lib/fspath"
	"github.com/harness/harness/internal/project"
	"github.com/harness/harness/internal/scratch"
)

func TestOnlyAFileThatIsAllHarnesssIsKeptForPuttingBack(t *testing.T) {
	t.Parallel()
	const name = ".claude/settings.local.json"
	p := scratch.New(t)
	p.Sh("git init -q; git commit -qm start --allow-empty; git worktree add -q linked")
	expectKept := func(when, want string) {
		t.Helper()
		for _, root := range []string{p.Root, p.Path("linked")} {
			path, kept := project.LocalSettingsOf(fspath.Of(root))
			if kept.Generated != want || (want != "" && string(path) != p.Path(name)) {
				t.Errorf("%s, it is %s with %q", when, path, kept.Generated)
			}
		}
	}

	must(t, tryApply(p, sample))
	generated := p.Read(name)
	p.Sh("rm " + name)
	expectKept("once it is deleted", generated)

	p.Write(name, `{"model": "opus",`+generated[1:])
	must(t, tryApply(p, sample))
	expectKept("with a setting of the person's", "")

	p.Write(name, generated)
	must(t, tryApply(p, sample))
	expectKept("without that setting", generated)
	must(t, tryUninstall(p))
	expectKept("after an uninstall", "")

	p.Write(name, "{}")
	must(t, tryApply(p, sample))
	expectKept("where the person made it", "")
}

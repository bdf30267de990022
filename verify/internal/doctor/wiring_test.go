package doctor

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/harness/harness/install"
	"github.com/harness/harness/internal/finding"
	"github.com/harness/harness/internal/project"
	"github.com/harness/harness/internal/scratch"
	"github.com/harness/harness/manifest"
)

func TestMain(m *testing.M) { os.Exit(scratch.Main(m)) }

func TestCommittedTellsOutdatedWiringFromOtherFaults(t *testing.T) {
	const (
		launcher = ".harness/gate"
		snapshot = ".harness/last-apply.json"
		settings = ".claude/settings.json"
	)
	// respell has the files and the snapshot agree on entries that this release doesn't write.
	respell := func(p scratch.Project) {
		for _, name := range []string{snapshot, settings} {
			p.Write(name, strings.ReplaceAll(p.Read(name), "; set -- ", "; :; set -- "))
		}
	}

	for name, c := range map[string]struct {
		change func(scratch.Project)
		want   string
	}{
		"as applied":         {func(scratch.Project) {}, ""},
		"other entries":      {respell, "outdated-wiring"},
		"and no launcher":    {func(p scratch.Project) { respell(p); p.Sh("rm " + launcher) }, "outdated-wiring launcher-missing"},
		"an edited launcher": {func(p scratch.Project) { p.Write(launcher, p.Read(launcher)+"true\n") }, "drift"},
		"removed entries":    {func(p scratch.Project) { p.Write(settings, "{}") }, "drift"},
		"a new start folder": {func(p scratch.Project) { p.Write("apps/web/README", "") }, "not-applied"},
	} {
		p := scratch.New(t)
		site, m := wired(t, p)
		c.change(p)

		var ids []string
		for _, f := range Committed(site, m).Only(finding.Error) {
			ids = append(ids, string(f.ID))
		}
		if got := strings.Join(slices.Compact(ids), " "); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func wired(t *testing.T, p scratch.Project) (project.Site, *manifest.Manifest) {
	t.Helper()
	site := project.Shared.At(p.Root)
	m, err := manifest.Parse(manifest.FileName, []byte("version: 1\nstart_dirs: ['apps/*']\ngates: [{name: a, kind: git}]"))
	if err == nil {
		_, err = install.Run(site, func() (*install.Plan, error) { return install.PlanApply(site, m, install.Options{}) })
	}
	if err != nil {
		t.Fatal(err)
	}
	return site, m
}

//go:build e2e && linux

package e2e

import (
	"fmt"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/harness/harness/internal/lib/jsonedit"
	"github.com/harness/harness/internal/release"
	"github.com/harness/harness/internal/scratch"
)

// packageManager is how one tool adds packages to a project, and installs what its lock file lists.
type packageManager struct {
	add, install string
	// settings is its .yarnrc.yml.
	settings string
}

const (
	yarn1 = `node "$TOOLS/yarn/bin/yarn.js"`
	yarn4 = `node "$TOOLS/@yarnpkg/cli-dist/bin/yarn.js"`
)

var packageManagers = map[string]packageManager{
	"npm":                          {add: "npm install", install: "npm ci"},
	"pnpm":                         {add: `"$TOOLS/.bin/pnpm" install`, install: `"$TOOLS/.bin/pnpm" install --frozen-lockfile`},
	"Yarn 1":                       {add: yarn1 + " --offline", install: yarn1 + " --offline --frozen-lockfile"},
	"Yarn 4":                       {add: yarn4, install: yarn4 + " --immutable", settings: "nodeLinker: node-modules"},
	"Yarn 4 in the layout of pnpm": {add: yarn4, install: yarn4 + " --immutable", settings: "nodeLinker: pnpm"},
}

// guardsAClone vendors two platforms' packages as docs/rollout.md says, and installs them with no network.
func (m packageManager) guardsAClone(t *testing.T, packages string) {
	p := project(t)
	vendored := map[string]string{}
	for _, platform := range []string{"linux-" + runtime.GOARCH, "windows-amd64"} {
		file := fmt.Sprintf("%s-harness-%s-%s.tgz", release.NpmScope[1:], platform, release.Version)
		p.Sh("mkdir -p vendor; cp '" + filepath.Join(packages, file) + "' vendor")
		vendored[release.NpmScope+"/harness-"+platform] = "file:vendor/" + file
	}
	p.Write("package.json", string(jsonedit.Marshal(object{"name": "app", "private": true, "optionalDependencies": vendored})))
	p.Write(".gitignore", "node_modules\n.yarn\n")
	p.Write(".yarnrc.yml", m.settings+"\nenableTelemetry: false\n")
	m.run(t, p, m.add)
	p.Sh("node_modules/" + release.NpmScope + "/harness-linux-*/bin/harness init; harness apply")

	clone := freshClone(t, p)
	m.run(t, clone, m.install)
	clone.Sh("harness doctor | grep 'npm package'")
	says(t, wirings["claude"].answer(t, clone, ".", withHereDocument("sh"), "git reset --hard"), "rule=keep-work")
	clone.Sh(`rm -r "$XDG_DATA_HOME/harness/npm"`)
	isGuardedUnderPowerShell(t, clone)
}

func (packageManager) run(t *testing.T, p scratch.Project, line string) {
	t.Helper()
	p.Env = append(p.Env, "TOOLS="+filepath.Join(scratch.Module(), ".tools/managers/node_modules"),
		"npm_config_audit=false", "npm_config_update_notifier=false")
	// Nothing may need the network, so there is none.
	p.Sh("unshare -n " + line)
}

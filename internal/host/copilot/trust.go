package copilot

import (
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/harness/harness/internal/finding"
	"github.com/harness/harness/internal/host"
	"github.com/harness/harness/internal/host/claude"
	"github.com/harness/harness/internal/lib/disk"
	"github.com/harness/harness/internal/lib/git"
	"github.com/harness/harness/internal/project"
)

// Obstacles finds the switch that turns hooks off, a project below the top of its repository, and a folder that the
// person hasn't trusted.
func (w wiring) Obstacles(root string) finding.List {
	layout, site := w.Layout(), project.Shared.At(root)
	var findings finding.List
	trusted := os.Getenv("COPILOT_ALLOW_ALL") == "true"
	for _, name := range slices.Concat(layout.Switches, layout.UserSwitches) {
		config := host.Peek(site.Path(name))
		if disable := config.Get("disableAllHooks"); disable.True() {
			findings = append(findings, finding.HooksDisabled.At(host.PlaceOf(name, disable),
				"disableAllHooks is true, so Copilot CLI runs no hook and no gate", "remove disableAllHooks"))
		}
		for _, dir := range config.Get("trustedFolders").Items() {
			// A project's own files can't trust it.
			if _, above := disk.Within(disk.Resolve(dir.Str()), root); above && filepath.IsAbs(name) {
				trusted = true
			}
		}
	}
	if top, inRepo := git.TopLevel(root); inRepo && top != root {
		findings = append(findings, finding.BelowRoot.In(layout.Project,
			"Copilot CLI loads hooks only from the top of the repository, so it runs none of this project's",
			"keep the manifest in "+top+", or take copilot out of hosts"))
	}
	hooksFolder := path.Dir(layout.Project)
	if !trusted && (site.Has(hooksFolder) || site.Has(claude.ProjectFile)) {
		findings = append(findings, finding.FolderUntrusted.In(hooksFolder,
			"you haven't trusted this folder in Copilot CLI, so it skips the project's hooks in silence",
			"start copilot here, and trust the folder").With(layout.TrustSeverity()))
	}
	return findings
}

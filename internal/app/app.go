// Package app composes the other packages, one method for each verb. A method
// returns data, and prints nothing.
package app

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/harness/harness/internal/disk"
	"github.com/harness/harness/internal/finding"
	"github.com/harness/harness/internal/git"
	"github.com/harness/harness/internal/host"
	"github.com/harness/harness/internal/project"
	"github.com/harness/harness/manifest"
	"github.com/harness/harness/verify"
)

// App runs verbs for a person who stands in a directory.
type App struct {
	// dir and root are absolute, with links resolved.
	dir, root string
}

// New returns the app for dir, which is the working directory if empty.
func New(dir string) (App, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return App{}, err
	}
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return App{}, finding.Usage.In("", fmt.Sprintf("%s is not a directory", dir), "give -C a project's folder")
	}
	a := App{dir: disk.Resolve(dir)}
	var found bool
	if a.root, found = project.Find(a.dir); !found {
		a.root = a.likelyRoot()
	}
	return a, nil
}

// likelyRoot returns where a manifest belongs: in a folder with a host's
// settings of its own, else at the top of the repository.
func (a App) likelyRoot() string {
	for _, h := range host.All() {
		if disk.Exists(filepath.Join(a.dir, h.File())) {
			return a.dir
		}
	}
	home, _ := os.UserHomeDir()
	if top, ok := git.TopLevel(a.dir); ok && top != disk.Resolve(home) {
		return top
	}
	return a.dir
}

func (a App) path(name string) string { return filepath.Join(a.root, name) }

// Check is the result of a verb that only looks for faults.
type Check struct {
	Findings finding.List `json:"findings"`
}

// Fails reports whether the verb exits with status 1.
func (c Check) Fails(strict bool) bool {
	return c.Findings.Has(finding.Error) || strict && c.Findings.Has(finding.Warning)
}

func check(findings finding.List) Check { return Check{append(finding.List{}, findings...)} }

// Validate checks the manifest. Without one there is nothing to check, which is an error.
func (a App) Validate() (Check, error) {
	_, findings := verify.Validate(a.root)
	if len(findings) == 1 && findings[0].ID == finding.NoManifest {
		return Check{}, findings
	}
	return check(findings), nil
}

// Doctor checks that the hooks will fire.
func (a App) Doctor() Check { return check(verify.Doctor(a.root, a.dir)) }

// manifest returns a manifest that can be applied, with its warnings.
func (a App) manifest() (*manifest.Manifest, finding.List, error) {
	m, findings := verify.Validate(a.root)
	if findings.Has(finding.Error) {
		return nil, nil, findings
	}
	return m, findings, nil
}

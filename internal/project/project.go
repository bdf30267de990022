// Package project finds a project's root, and names harness's files in it.
package project

import (
	"path/filepath"

	"github.com/harness/harness/internal/disk"
	"github.com/harness/harness/manifest"
)

// The files that apply writes, from the project's root. Another product also
// uses their folder, so nothing else in it is touched.
const (
	Folder     = ".harness"
	Snapshot   = Folder + "/last-apply.json"
	Launcher   = Folder + "/gate"
	Attributes = Folder + "/.gitattributes"
)

// Find returns the nearest directory, from dir upwards, that has a manifest or
// has been applied.
func Find(dir string) (string, bool) {
	for ; ; dir = filepath.Dir(dir) {
		if disk.Exists(filepath.Join(dir, manifest.FileName)) || disk.Exists(filepath.Join(dir, Snapshot)) {
			return dir, true
		}
		if dir == filepath.Dir(dir) {
			return "", false
		}
	}
}

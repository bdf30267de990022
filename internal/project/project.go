// Package project finds a project's root, and names harness's files in it.
package project

import (
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"syscall"

	"github.com/harness/harness/internal/disk"
	"github.com/harness/harness/internal/finding"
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

// Manifest reads the manifest of the project at root, as [manifest.Parse] does.
func Manifest(root string) (*manifest.Manifest, error) {
	content, err := manifestText(root)
	if err != nil {
		return nil, err
	}
	return manifest.Parse(manifest.FileName, content)
}

func manifestText(root string) ([]byte, error) {
	content, err := disk.Read(filepath.Join(root, manifest.FileName), manifest.MaxSize)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, finding.NoManifest.In("", "there is no "+manifest.FileName+" in "+root, "run `harness init`")
	}
	if err != nil {
		return nil, Unreadable(manifest.FileName, err)
	}
	return content, nil
}

// Edit is a change to a manifest that is not written yet.
type Edit struct {
	Before, After []byte
	// Manifest is what After says.
	Manifest *manifest.Manifest
}

// Set returns the edit that gives a key of the project's manifest a value.
func Set(root, key, value string) (edit Edit, err error) {
	if edit.Before, err = manifestText(root); err == nil {
		edit.After, err = manifest.Set(edit.Before, key, value)
	}
	if err == nil {
		edit.Manifest, err = manifest.Parse(manifest.FileName, edit.After)
	}
	return edit, err
}

// Unreadable returns the finding for a project's file that disk.Read failed on.
func Unreadable(name string, err error) finding.Finding {
	switch {
	case errors.Is(err, disk.ErrTooLarge):
		return finding.TooLarge.In(name, err.Error(), "make it smaller")
	case errors.Is(err, syscall.ENOTDIR):
		return finding.Unreadable.In(name, path.Dir(name)+" is a file, and a folder is needed there", "move it away")
	}
	return finding.Unreadable.In(name, err.Error(), "make it a regular file that you can read")
}

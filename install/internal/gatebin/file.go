package gatebin

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"time"

	"github.com/harness/harness/internal/lib/disk"
	"github.com/harness/harness/internal/release"
	"github.com/harness/harness/internal/store/state"
)

// file is a program that the running harness lays down.
type file struct {
	path string
	size int64
	// modified is that of the running executable. The file gets it too, so that a quick look can recognise it.
	modified time.Time
	content  func() ([]byte, error)
}

// ownFiles returns the gate binary, and then the harness beside it if it needs one.
func ownFiles() ([]file, error) {
	if !release.IsHarness {
		return nil, errors.New("this program is not harness")
	}
	if state.GateBinary() == "" {
		return nil, state.ErrNoHome
	}

	self, err := os.Executable()
	if err != nil {
		return nil, err
	}

	info, err := os.Stat(self)
	if err != nil {
		return nil, err
	}

	readSelf := func() ([]byte, error) { return disk.Read(self, maxSize) }
	if release.EmbeddedGate == "" {
		return []file{{state.GateBinary(), info.Size(), info.ModTime(), readSelf}}, nil
	}

	readGate := func() ([]byte, error) { return []byte(release.EmbeddedGate), nil }
	return []file{
		{state.GateBinary(), int64(len(release.EmbeddedGate)), info.ModTime(), readGate},
		{state.HarnessBinary(), info.Size(), info.ModTime(), readSelf},
	}, nil
}

func (f file) isLaid(thorough bool) bool {
	laid, err := os.Stat(f.path)
	if err != nil || !isProgram(laid) || laid.Size() != f.size {
		return false
	}
	if !thorough && laid.ModTime().Equal(f.modified) {
		return true
	}
	want, wantErr := f.content()
	got, gotErr := disk.Read(f.path, maxSize)
	return wantErr == nil && gotErr == nil && bytes.Equal(want, got)
}

func (f file) lay() error {
	content, err := f.content()
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(f.path), 0o755); err != nil {
		return err
	}
	if err := disk.Write(f.path, content, 0o755); err != nil {
		return err
	}
	return os.Chtimes(f.path, time.Time{}, f.modified)
}

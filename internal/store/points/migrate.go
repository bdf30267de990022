package points

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"slices"
	"time"

	"github.com/harness/harness/internal/lib/disk"
	"github.com/harness/harness/internal/store/state"
)

// This file encrypts the store of 0.2, whose objects are plain files that are named by their hash. Points name objects
// by that hash still, so no point changes. An object's plain file goes only once the encrypted one is on the disk, and
// readers take either. So a kill at any step loses nothing, and the next run goes on from there.

func (s Store) plainFolders() []state.Folder {
	return []state.Folder{s.folder.Sub("recent"), s.folder.Sub("objects")}
}

func (s Store) readPlain(object Object) ([]byte, bool) {
	for _, folder := range s.plainFolders() {
		if content, err := disk.Read(folder.Path(string(object)), maxObject); err == nil && ObjectOf(content) == object {
			return content, true
		}
	}
	return nil, false
}

// HasPlainCopies reports whether the store holds files that are yet to be encrypted.
func (s Store) HasPlainCopies() bool {
	return s.folder != "" && slices.ContainsFunc(s.plainFolders(), disk.IsFolder)
}

// Migrate encrypts plain files for about as long as it is given, and leaves the rest to the next run.
func (s Store) Migrate(budget time.Duration) error {
	// The lock is given up after each turn, so that a point which is being saved needn't wait long.
	const turn, pause = 200 * time.Millisecond, 5 * time.Millisecond
	for end := time.Now().Add(budget); s.HasPlainCopies() && time.Now().Before(end); time.Sleep(pause) {
		unlock, err := s.folder.Lock("store", min(budget, MaxTime))
		if errors.Is(err, state.ErrLocked) {
			return nil
		}
		if err != nil {
			return err
		}

		err = s.encryptUntil(time.Now().Add(min(turn, budget)))
		if unlock(); err != nil {
			return err
		}
	}
	return nil
}

func (s Store) encryptUntil(end time.Time) error {
	cipher, err := s.keys.load(state.Folder.CreateCipher)
	if err = cmp.Or(err, s.objects().Create()); err != nil {
		return err
	}

	var failure error
	for _, folder := range slices.DeleteFunc(s.plainFolders(), func(f state.Folder) bool { return !disk.IsFolder(f) }) {
		entries, err := os.ReadDir(string(folder))
		failure = cmp.Or(failure, err)
		for _, entry := range entries {
			failure = cmp.Or(failure, s.encrypt(cipher, folder, entry))
			if time.Now().After(end) {
				return failure
			}
		}

		// Without its ledger, the next writer counts anew what the store takes.
		if failure == nil {
			failure = cmp.Or(s.folder.Remove(ledgerFile), os.Remove(string(folder)))
		}
	}
	return failure
}

// encrypt moves one file among the encrypted objects. One that isn't what its name says could never be restored, and
// only goes.
func (s Store) encrypt(cipher *state.Cipher, folder state.Folder, entry fs.DirEntry) error {
	object := Object(entry.Name())
	if !object.isSound() || !entry.Type().IsRegular() {
		return folder.Remove(entry.Name())
	}
	content, err := disk.Read(folder.Path(entry.Name()), maxObject)
	if err != nil {
		return err
	}

	if ObjectOf(content) == object {
		path := s.objects().Path(s.nameOf(object))
		if err := cmp.Or(state.CannotStore(disk.Write(path, cipher.Encrypt(string(object), content), 0o600)), seal(path)); err != nil {
			return err
		}
	}
	return folder.Remove(entry.Name())
}

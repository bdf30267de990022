package points

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/harness/harness/internal/lib/disk"
	"github.com/harness/harness/internal/store/state"
)

// Object names some bytes by their hash.
type Object string

// ObjectOf returns the name of content.
func ObjectOf(content []byte) Object {
	sum := sha256.Sum256(content)
	return Object(hex.EncodeToString(sum[:]))
}

func (o Object) isSound() bool {
	return len(o) == 2*sha256.Size && strings.Trim(string(o), "0123456789abcdef") == ""
}

// ErrDamaged is wrapped by the error for an object that is missing, or has changed.
var ErrDamaged = errors.New("damaged in the store")

const (
	// maxObject bounds what is read of one object.
	maxObject = 64 << 20
	// sealSeconds is the time of last change that every object is given. One with another was written to since, and
	// must not stand for its content in a new point.
	sealSeconds = 1_000_000_000
)

// keys holds the store's cipher, once there is one.
type keys struct {
	home   state.Folder
	cipher atomic.Pointer[state.Cipher]
}

// load reads the key by one of the home's methods, unless that has been done.
func (k *keys) load(read func(state.Folder) (*state.Cipher, error)) (*state.Cipher, error) {
	if loaded := k.cipher.Load(); loaded != nil {
		return loaded, nil
	}
	loaded, err := read(k.home)
	k.cipher.Store(loaded)
	return loaded, err
}

// cipher returns that for reading. A writer has made the key by the time that it holds the lock.
func (s Store) cipher() (*state.Cipher, error) { return s.keys.load(state.Folder.Cipher) }

// nameOf returns the name of an object's file. Without a key, that is one which no file has.
func (s Store) nameOf(object Object) string {
	cipher, err := s.cipher()
	if err != nil {
		return "no-key"
	}
	return cipher.Name(string(object))
}

func (s Store) isOfAnotherKey(name string) bool {
	cipher, err := s.cipher()
	return err != nil || !cipher.HasNamed(name)
}

// LacksKey reports whether the store holds copies that were saved with a key which is gone, or was replaced.
func (s Store) LacksKey() bool {
	names, _ := s.objects().Names() // then no copy is known
	return slices.ContainsFunc(names, s.isOfAnotherKey)
}

func (s Store) objects() state.Folder { return s.folder.Sub("encrypted") }

// recent holds the versions of files that keep changing.
func (s Store) recent() state.Folder { return s.folder.Sub("encrypted-recent") }

// Has reports whether a file's content is stored and untouched, without reading it.
func (s Store) Has(file File) bool { return s.folderWith(blobOfFile(file, nil)) != "" }

// folderWith returns the folder that has a blob, or the empty one.
func (s Store) folderWith(b blob) state.Folder {
	name := s.nameOf(b.object)
	isIn := func(folder state.Folder) bool {
		stamp, err := disk.StampOf(folder.Path(name))
		isSealed := stamp.Modified == sealSeconds*int64(time.Second)
		return err == nil && stamp.Mode.IsRegular() && stamp.Size == b.size+state.Overhead && isSealed
	}

	switch {
	case isIn(s.objects()):
		return s.objects()
	case b.churns && isIn(s.recent()):
		return s.recent()
	}
	return ""
}

// Read returns an object's bytes, which it has checked.
func (s Store) Read(object Object) ([]byte, error) {
	if !object.isSound() {
		return nil, ErrDamaged
	}

	// The places are in the order in which an object may move on meanwhile.
	if content, isPlain := s.readPlain(object); isPlain {
		return content, nil
	}
	content, err := s.readFrom(s.recent(), object)
	if err != nil {
		content, err = s.readFrom(s.objects(), object)
	}
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrDamaged, err)
	}
	return content, nil
}

func (s Store) readFrom(folder state.Folder, object Object) ([]byte, error) {
	cipher, err := s.cipher()
	if err != nil {
		return nil, err
	}
	path := folder.Path(s.nameOf(object))
	stored, err := disk.Read(path, maxObject+state.Overhead)
	if err != nil {
		return nil, err
	}

	content, err := cipher.Decrypt(string(object), stored)
	if err != nil {
		// With its seal broken, the next point stores it anew. If that fails, it is found again here.
		_ = os.Chtimes(path, time.Time{}, time.Now())
		return nil, errors.New("it has changed since it was saved")
	}
	return content, nil
}

// load decodes an object of JSON. The empty name stands for the zero value.
func load[T any](s Store, object Object) (T, error) {
	var value T
	if object == "" {
		return value, nil
	}
	content, err := s.Read(object)
	if err == nil && json.Unmarshal(content, &value) != nil {
		err = ErrDamaged
	}
	return value, err
}

// put stores an object. The caller holds the lock, so the file needs no other name while it is written: it counts only
// once it is sealed.
func (s Store) put(b blob) error {
	cipher, err := s.cipher()
	if err != nil {
		return err
	}
	objects, name, content := s.objects(), s.nameOf(b.object), cipher.Encrypt(string(b.object), b.bytes)
	if b.churns && !objects.Has(name) {
		objects = s.recent()
	}

	err = objects.Write(name, os.O_EXCL, content)
	if errors.Is(err, os.ErrExist) {
		if err = objects.Remove(name); err == nil {
			err = objects.Write(name, os.O_EXCL, content)
		}
	}
	if err == nil {
		err = seal(objects.Path(name))
	}
	if err != nil {
		return errors.Join(err, objects.Remove(name))
	}
	return nil
}

func seal(path string) error {
	return state.CannotStore(os.Chtimes(path, time.Time{}, time.Unix(sealSeconds, 0)))
}

package points

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"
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

// IsObjectName reports whether a file of that name may be an object.
func IsObjectName(name string) bool { return Object(name).isSound() }

// ErrDamaged is wrapped by the error for an object that is missing, or no longer has its hash.
var ErrDamaged = errors.New("damaged in the store")

const (
	// maxObject bounds what is read of one object.
	maxObject = 64 << 20
	// sealSeconds is the time of last change that every object is given. One with another was written to since, and
	// must not stand for its content in a new point.
	sealSeconds = 1_000_000_000
)

func (s Store) objects() state.Folder { return s.folder.Sub("objects") }

// recent holds the versions of files that keep changing.
func (s Store) recent() state.Folder { return s.folder.Sub("recent") }

func (s Store) pathOf(object Object) string {
	if lasting := s.objects().Path(string(object)); disk.Exists(lasting) {
		return lasting
	}
	return s.recent().Path(string(object))
}

// Has reports whether a file's content is stored and untouched, without reading it.
func (s Store) Has(file File) bool { return s.folderWith(blobOfFile(file, nil)) != "" }

// folderWith returns the folder that has a blob, or the empty one.
func (s Store) folderWith(b blob) state.Folder {
	isIn := func(folder state.Folder) bool {
		stamp, err := disk.StampOf(folder.Path(string(b.object)))
		return err == nil && stamp.Mode.IsRegular() && stamp.Size == b.size && stamp.Modified == sealSeconds*int64(time.Second)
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
	path := s.pathOf(object)
	content, err := disk.Read(path, maxObject)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrDamaged, err)
	}
	if ObjectOf(content) != object {
		// With its seal broken, the next point stores it anew. If that fails, it is found again here.
		_ = os.Chtimes(path, time.Time{}, time.Now())
		return nil, ErrDamaged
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
	objects, name, content := s.objects(), string(b.object), b.bytes
	if b.churns && !objects.Has(name) {
		objects = s.recent()
	}

	err := objects.Write(name, os.O_EXCL, content)
	if errors.Is(err, os.ErrExist) {
		if err = objects.Remove(name); err == nil {
			err = objects.Write(name, os.O_EXCL, content)
		}
	}
	if err == nil {
		err = state.CannotStore(os.Chtimes(objects.Path(name), time.Time{}, time.Unix(sealSeconds, 0)))
	}
	if err != nil {
		return errors.Join(err, objects.Remove(name))
	}
	return nil
}

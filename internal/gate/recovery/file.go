package recovery

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/harness/harness/internal/lib/disk"
	"github.com/harness/harness/internal/lib/fspath"
	"github.com/harness/harness/internal/store/points"
)

func isFileOrLink(stamp disk.Stamp) bool {
	return stamp.Mode.IsRegular() || stamp.Mode&fs.ModeSymlink != 0
}

// readFile returns a file's bytes or a link's target, and its mode. The bytes are never nil.
func readFile(path fspath.Path) ([]byte, fs.FileMode, error) {
	info, err := os.Lstat(string(path))
	if err != nil {
		return nil, 0, err
	}
	if info.Mode()&fs.ModeSymlink != 0 {
		target, err := os.Readlink(string(path))
		return []byte(target), fs.ModeSymlink, err
	}
	bytes, err := disk.Read(path, points.MaxFileSize)
	return bytes, info.Mode().Perm(), err
}

// present is what a path holds now.
type present struct {
	// isFile says that it is a file or a link, and exists that it is anything.
	isFile, exists bool
	// content is empty for a file that is too large, or can't be read.
	content points.Object
	bytes   []byte
	mode    fs.FileMode
}

func presentAt(path fspath.Path) present {
	stamp, err := disk.StampOf(path)
	// What lies in a folder that can't be entered is taken to be there.
	now := present{exists: !disk.IsAbsent(err), isFile: !disk.IsAbsent(err) && isFileOrLink(stamp)}
	if err != nil || !now.isFile {
		return now
	}
	if now.bytes, now.mode, err = readFile(path); err == nil {
		now.content = points.ObjectOf(now.bytes)
	}
	return now
}

// holds reports whether the path has a saved version's content.
func (p present) holds(file points.File) bool {
	return p.content != "" && p.content == file.Content && (p.mode&fs.ModeSymlink != 0) == file.IsLink()
}

// writeBeside makes a temporary file or link in the directory of path, and returns its name.
func writeBeside(path fspath.Path, bytes []byte, mode fs.FileMode) (string, error) {
	dir := path.Dir()
	if err := os.MkdirAll(string(dir), 0o777); err != nil {
		return "", err
	}
	temp, err := os.CreateTemp(string(dir), ".harness-restore-*")
	if err != nil {
		return "", err
	}

	if mode&fs.ModeSymlink != 0 {
		return temp.Name(), errors.Join(temp.Close(), os.Remove(temp.Name()), os.Symlink(string(bytes), temp.Name()))
	}
	_, err = temp.Write(bytes)
	return temp.Name(), errors.Join(err, temp.Chmod(mode.Perm()), temp.Close())
}

// IsByproduct reports whether a file that git doesn't follow looks like one that a tool makes, and can make again.
func IsByproduct(file points.File) bool {
	const extensions = " .a .aux .bbl .beam .blg .cache .class .cov .coverage .d .dll .ds_store .dylib .elc " +
		".eslintcache .exe .fls .gcda .gcno .hi .jar .lcov .lock .log .map .o .obj .orig .out .pid .prof .pyc .pyo " +
		".rej .so .stamp .swo .swp .tgz .tmp .toc .tsbuildinfo .wasm .whl "
	name := strings.ToLower(file.Path.Base())
	extension := filepath.Ext(name)
	isProgram := extension == "" && file.Mode&0o100 != 0
	isReport := strings.HasPrefix(name, "coverage.") || strings.HasPrefix(name, "junit.")
	isListed := extension != "" && strings.Contains(extensions, " "+extension+" ")
	return (file.Kind == points.Ignored || file.Kind == points.Named) && (isProgram || isReport || isListed)
}

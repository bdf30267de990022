//go:build !windows

package fspath

import (
	"os"
	"strings"
	"sync"
	"unicode/utf8"
)

// Whether names ignore case is a matter of each directory, and not of the system: Linux mounts the disks of Windows and
// macOS, and macOS has volumes that heed case.

// listings holds a listing for each directory in which a name was looked up. It is nil where names have one spelling.
var listings sync.Map

// listing has a directory's names, each under itself and under what its spellings have in common.
type listing map[string]string

// lenient is the system that takes the most spellings for one.
var lenient = System{IgnoresCase: true, IgnoresForm: true}

// asOnDisk returns an entry that exists, under the name that its directory lists.
func asOnDisk(dir, entry Path) Path {
	name := entry.Base()
	cached, isKnown := listings.Load(dir)
	names, _ := cached.(listing)
	if isKnown && names == nil {
		return entry
	}

	// Listing a directory is slow, and needless if the name in another case isn't there.
	switch other := strings.Map(swapCase, name); {
	case other == name && utf8.RuneCountInString(name) == len(name):
		return entry
	case other != name && !isKnown && !exists(dir.Join(other)):
		listings.Store(dir, listing(nil))
		return entry
	}

	// The file may be newer than the listing.
	if names.find(name) == "" {
		names = list(dir)
		listings.Store(dir, names)
	}
	if own := names.find(name); own != "" {
		return dir.Join(own)
	}
	return entry
}

func swapCase(char rune) rune {
	if isLetter(string(char)) {
		return char ^ 0x20
	}
	return char
}

func exists(path Path) bool {
	_, err := os.Lstat(string(path))
	return err == nil
}

// list returns nil for a directory that can't be listed.
func list(dir Path) listing {
	folder, err := os.Open(string(dir))
	if err != nil {
		return nil
	}
	defer folder.Close()

	names, _ := folder.Readdirnames(0) // the others stay as they are written
	found := listing{}
	for _, name := range names {
		found[lenient.Fold(name)] = name
	}
	for _, name := range names {
		found[name] = name
	}
	return found
}

func (l listing) find(name string) string {
	if own, isListed := l[name]; isListed {
		return own
	}
	return l[lenient.Fold(name)]
}

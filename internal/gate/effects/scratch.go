package effects

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/harness/harness/internal/lib/disk"
)

// ScratchFolders are the temporary and the cache folders of this machine, with links resolved. They are looked up when
// they are first needed.
type ScratchFolders struct {
	folders []string
	home    string
}

func (s *ScratchFolders) lookUp() {
	s.home = disk.Home()
	folders := []string{"/tmp", "/var/tmp", "/var/folders", "/dev/shm", os.Getenv("TMPDIR"), os.Getenv("XDG_CACHE_HOME")}
	for _, name := range []string{
		".cache", "Library/Caches", "Library/Developer/Xcode/DerivedData", ".npm", ".pnpm-store", ".yarn/cache",
		".bun/install/cache", ".gradle/caches", ".m2/repository", ".cargo/registry", "go/pkg",
	} {
		folders = append(folders, filepath.Join(s.home, name))
	}
	for _, folder := range folders {
		if filepath.IsAbs(folder) {
			s.folders = append(s.folders, disk.Resolve(folder))
		}
	}
}

// IsScratch reports whether a resolved path is in a temporary or a cache folder. The home and the project aren't
// temporary, even if they lie in such a folder.
func (e *Effects) IsScratch(path string) bool {
	scratch := e.setting.Scratch
	if scratch.folders == nil {
		scratch.lookUp()
	}
	return slices.ContainsFunc(scratch.folders, func(folder string) bool {
		holdsPathFirst := func(kept string) bool { return kept != "" && disk.Holds(folder, kept) && disk.Holds(kept, path) }
		return disk.Holds(folder, path) && !holdsPathFirst(scratch.home) && !holdsPathFirst(e.setting.Repository.Root)
	})
}

package effects

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/harness/harness/internal/lib/fspath"
)

// ScratchFolders are the temporary and the cache folders of this machine, with links resolved. They are looked up when
// they are first needed.
type ScratchFolders struct {
	folders []fspath.Path
	home    fspath.Path
}

func (s *ScratchFolders) lookUp() {
	s.home = fspath.Home().Resolved()
	folders := []string{"/tmp", "/var/tmp", "/var/folders", "/dev/shm", os.Getenv("TMPDIR"), os.Getenv("XDG_CACHE_HOME")}
	for _, name := range []string{
		".cache", "Library/Caches", "Library/Developer/Xcode/DerivedData", ".npm", ".pnpm-store", ".yarn/cache",
		".bun/install/cache", ".gradle/caches", ".m2/repository", ".cargo/registry", "go/pkg",
	} {
		folders = append(folders, string(s.home.Join(name)))
	}
	for _, folder := range folders {
		if filepath.IsAbs(folder) {
			s.folders = append(s.folders, fspath.Resolve(folder))
		}
	}
}

// IsScratch reports whether a resolved path is in a temporary or a cache folder. The home and the project aren't
// temporary, even if they lie in such a folder.
func (e *Effects) IsScratch(path fspath.Path) bool {
	scratch := e.setting.Scratch
	if scratch.folders == nil {
		scratch.lookUp()
	}
	return slices.ContainsFunc(scratch.folders, func(folder fspath.Path) bool {
		holdsPathFirst := func(kept fspath.Path) bool { return folder.Holds(kept) && kept.Holds(path) }
		return folder.Holds(path) && !holdsPathFirst(scratch.home) && !holdsPathFirst(e.setting.Repository.Root)
	})
}

package effects

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/harness/harness/internal/lib/disk"
)

// scratchFolders are the temporary and the cache folders of this machine, with links resolved.
type scratchFolders struct {
	folders []string
	home    string
}

func findScratchFolders() *scratchFolders {
	found := &scratchFolders{home: disk.Home()}
	folders := []string{"/tmp", "/var/tmp", "/var/folders", "/dev/shm", os.Getenv("TMPDIR"), os.Getenv("XDG_CACHE_HOME")}
	for _, name := range []string{
		".cache", "Library/Caches", "Library/Developer/Xcode/DerivedData", ".npm", ".pnpm-store", ".yarn/cache",
		".bun/install/cache", ".gradle/caches", ".m2/repository", ".cargo/registry", "go/pkg",
	} {
		folders = append(folders, filepath.Join(found.home, name))
	}
	for _, folder := range folders {
		if filepath.IsAbs(folder) {
			found.folders = append(found.folders, disk.Resolve(folder))
		}
	}
	return found
}

// IsScratch reports whether a resolved path is in a temporary or a cache folder. The home and the project aren't
// temporary, even if they lie in such a folder.
func (e *Effects) IsScratch(path string) bool {
	if e.scratch == nil {
		e.scratch = findScratchFolders()
	}
	return slices.ContainsFunc(e.scratch.folders, func(folder string) bool {
		holdsPathFirst := func(kept string) bool { return kept != "" && disk.Holds(folder, kept) && disk.Holds(kept, path) }
		return disk.Holds(folder, path) && !holdsPathFirst(e.scratch.home) && !holdsPathFirst(e.setting.Repository.Root)
	})
}

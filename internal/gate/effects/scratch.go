package effects

import (
	"os"
	"slices"

	"github.com/harness/harness/internal/lib/fspath"
)

// scratchFolders returns the temporary and the cache folders of this machine, with links resolved.
func scratchFolders() []fspath.Path {
	resolver := fspath.Resolver{}
	var folders []fspath.Path
	for _, written := range []string{
		"/tmp", "/var/tmp", "/var/folders", "/dev/shm", os.Getenv("XDG_CACHE_HOME"), "~/.cache",
		"~/Library/Caches", "~/Library/Developer/Xcode/DerivedData", "~/.npm", "~/.pnpm-store", "~/.yarn/cache",
		"~/.bun/install/cache", "~/.gradle/caches", "~/.m2/repository", "~/.cargo/registry", "~/go/pkg",
		os.TempDir(), "~/AppData/Local/Temp", "~/AppData/Local/npm-cache", "~/AppData/Local/go-build",
		"~/AppData/Local/pip/Cache", "~/AppData/Local/pnpm/store", "~/AppData/Local/Yarn/Cache", "~/.nuget/packages",
	} {
		folders = append(folders, resolver.Locate(fspath.ExpandHome(written)).Resolved)
	}
	return folders
}

// IsScratch reports whether a resolved path is in a temporary or a cache folder. The home and the project aren't
// temporary, even if they lie in such a folder.
func (e *Effects) IsScratch(path fspath.Path) bool {
	if e.scratch == nil {
		e.scratch = scratchFolders()
	}

	return slices.ContainsFunc(e.scratch, func(folder fspath.Path) bool {
		holdsPathFirst := func(kept fspath.Path) bool { return folder.Holds(kept) && kept.Holds(path) }
		return folder.Holds(path) && !holdsPathFirst(e.resolve(fspath.Home())) && !holdsPathFirst(e.setting.Repository.Root)
	})
}

package templates

import (
	"github.com/harness/harness/internal/apply/launcher"
	"github.com/harness/harness/internal/host"
	"github.com/harness/harness/manifest"
)

// IsLauncher reports whether content starts as every release's launcher does.
//
// Deprecated: Package install recognises the launcher itself.
func IsLauncher(content []byte) bool { return launcher.Is(content) }

// Launcher returns .harness/gate for a manifest, which apply takes with the flags given.
//
// Deprecated: Package install writes the launcher.
func Launcher(m *manifest.Manifest, flags string) []byte {
	return launcher.For(m, flags, host.FormFor(m))
}

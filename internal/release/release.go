// Package release names the running build.
package release

// Version is the release of this build. It is a variable so that a packager can
// set it with the linker's -X flag.
var Version = "0.3.0"

// NpmScope holds the npm packages that make dist builds: harness, and harness-OS-ARCH for each platform.
const NpmScope = "@harness"

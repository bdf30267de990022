package install

import (
	"maps"
	"slices"

	"github.com/harness/harness/internal/host"
	"github.com/harness/harness/internal/host/hosts"
	"github.com/harness/harness/internal/lib/disk"
	"github.com/harness/harness/internal/lib/fspath"
)

// profiles are a person's folders, for any host, that earlier applies wired. They
// share one policy, so every plan covers them all.
type profiles []host.Target

// profilesOf returns those that still exist, one for each file that links lead to.
func profilesOf(site Site, last *record) (wired profiles) {
	for _, known := range last.known() {
		for _, name := range slices.Sorted(maps.Keys(known.Hosts)) {
			t, ok := hosts.TargetNamed(name, site)
			t.Sibling = ""
			if ok && t.Profile != "" && disk.Exists(t.Profile) && !wired.reaches(t) {
				wired = append(wired, t)
			}
		}
	}
	return wired
}

func (wired profiles) has(t host.Target) bool {
	return slices.ContainsFunc(wired, func(other host.Target) bool { return other.Profile == t.Profile })
}

func (wired profiles) reaches(t host.Target) bool {
	return slices.ContainsFunc(wired, func(other host.Target) bool {
		return fspath.Resolve(other.File()) == fspath.Resolve(t.Site.Path(t.File()))
	})
}

// with returns the target, and its like in the host's other profiles.
func (wired profiles) with(t host.Target) []host.Target {
	own := slices.DeleteFunc(slices.Clone(wired), func(other host.Target) bool { return other.Name() != t.Name() })
	if own.reaches(t) {
		return own
	}
	return append(own, t)
}

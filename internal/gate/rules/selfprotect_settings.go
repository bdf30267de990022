package rules

import (
	"strings"

	"github.com/harness/harness/internal/gate/effects"
	"github.com/harness/harness/internal/host"
	"github.com/harness/harness/internal/host/hosts"
	"github.com/harness/harness/internal/lib/disk"
	"github.com/harness/harness/internal/lib/fspath"
)

// leavesGateInForce reports whether a write is of a host's settings file, and can be seen to change neither the gate's
// entries nor a switch.
func leavesGateInForce(file effects.File) bool {
	path := file.Resolved()
	owner, isSettings := hostOfSettings(path)
	if !isSettings || file.Tree != nil || !file.IsWrittenByHand() {
		return false
	}

	before, err := disk.ReadText(path, host.MaxSettings)
	if err != nil && !disk.IsAbsent(err) {
		return false
	}
	// Of a patch or an edit in place, only a part is known.
	rewrite := file.Rewrite()
	isWhole := rewrite.Before() == before && (file.By == nil || !file.InPlace) && !file.KeepsRest
	return isWhole && owner.KeepsGateInForce([]byte(before), []byte(rewrite.After))
}

func hostOfSettings(path fspath.Path) (host.Host, bool) {
	for _, h := range hosts.All() {
		layout := h.Layout()
		isInProject := func(name string) bool { return name != "" && strings.HasSuffix(string(path), "/"+name) }
		if isInProject(layout.Project) || isInProject(layout.Local) || path.Is(fspath.Resolve(layout.User)) {
			return h, true
		}
	}
	return host.Host{}, false
}

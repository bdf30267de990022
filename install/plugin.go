package install

import (
	"os"

	"github.com/harness/harness/internal/gate"
	"github.com/harness/harness/internal/host"
	"github.com/harness/harness/internal/lib/disk"
	"github.com/harness/harness/internal/lib/fspath"
	"github.com/harness/harness/internal/store/snapshot"
	"github.com/harness/harness/manifest"
)

// This file plans the script that wires a host without command hooks.

// pluginOf returns a target's plugin, or nil for a manifest that has no gates.
func pluginOf(t host.Target, m *manifest.Manifest) []byte {
	kinds := gate.Events(m)
	if len(kinds) == 0 {
		return nil
	}
	return t.Plugin.Text(t, kinds, m.WhenGateMissing)
}

// planPlugin plans to write a target's plugin, or to remove it if wanted is nil, and records it in next.
func (p *Plan) planPlugin(t host.Target, last *record, wanted []byte, next *snapshot.Snapshot) error {
	var owned snapshot.File
	for _, known := range last.known() {
		if owned.Empty() {
			owned = known.Hosts[t.Key()]
		}
	}

	// Without a snapshot, only its header shows that harness has written a plugin.
	isUnwired := wanted == nil && owned.Empty()
	if isUnwired && (last.snapshot != nil || !startsAsPlugin(t)) {
		return nil
	}

	file, err := readFile(p.site, t.File(), maxOwnFile)
	if err != nil {
		return err
	}

	if folder := fspath.Dir(file.path); owned.Empty() && file.Before == nil {
		owned.FolderWasEmpty = isEmptyFolder(folder)
		owned.ParentWasEmpty = isEmptyFolder(fspath.Dir(folder))
	}
	file.keepFolder, file.keepParent = owned.FolderWasEmpty, owned.ParentWasEmpty

	// A hint may be out of date, so only the snapshot itself can show an edit.
	plugin := script{role: "the plugin", wanted: wanted, hasHeader: t.Plugin.HasHeader}
	if last.snapshot != nil {
		plugin.applied = owned.Plugin
	}

	// The host reads any line ends, so git may check the plugin out with CRLF.
	if wanted == nil || disk.PlainText(file.Before) != string(wanted) {
		p.planScript(file, plugin)
	}
	if wanted != nil {
		owned.Plugin = markOf(wanted)
		next.Hosts[t.Key()] = owned
	}
	return nil
}

func startsAsPlugin(t host.Target) bool {
	content, _ := disk.Read(t.Site.Path(t.File()), maxOwnFile) // what can't be read shows nothing
	return t.Plugin.HasHeader(disk.PlainText(content))
}

func isEmptyFolder(path string) bool {
	entries, err := os.ReadDir(path)
	return err == nil && len(entries) == 0
}

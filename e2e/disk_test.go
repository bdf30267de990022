//go:build e2e && linux

package e2e

import (
	"fmt"
	"maps"
	"strings"
	"testing"
)

// TestRealDiskFaults mounts each fault over the settings' folder, in a mount namespace of its own.
func TestRealDiskFaults(t *testing.T) {
	for name, fault := range map[string]string{
		"a full disk":                 "mount -t tmpfs -o size=8k none .claude; cp original .claude/settings.json; cat /dev/zero >.claude/rest || :",
		"a full disk and a hard link": "mount -t tmpfs -o size=8k none .claude; cp original .claude/settings.json; ln .claude/settings.json .claude/other; cat /dev/zero >.claude/rest || :",
		"a read-only folder":          "mount --bind .claude .claude; mount -o remount,bind,ro .claude",
		"a failing rename":            "mount --bind .claude/settings.json .claude/settings.json",
	} {
		t.Run(name, func(t *testing.T) {
			p := project(t)
			p.Write("original", fmt.Sprintf("%-4096s", `{"model": "opus"}`)) // a whole block, so that any more needs another
			p.Sh("harness init; mkdir .claude; cp original .claude/settings.json")
			before := p.Tree(false)
			out := p.Sh("unshare -m sh -ec '" + fault + "; harness apply && exit 1; cmp original .claude/settings.json; ls -A .claude'")
			if !strings.Contains(out, "nothing was changed") || strings.Contains(out, "\n.settings") || !maps.Equal(p.Tree(false), before) {
				t.Errorf("the failed apply left a trace:\n%s", out)
			}
			p.Sh("harness apply; harness doctor --strict")
		})
	}
}

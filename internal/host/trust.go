package host

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/harness/harness/internal/finding"
	"github.com/harness/harness/internal/lib/disk"
	"github.com/harness/harness/internal/lib/jsonedit"
)

// Peek returns a file of a host's that may hold a switch, or nil.
func Peek(path string) *jsonedit.Node {
	content, _ := disk.Read(path, MaxSettings) // what can't be read sets nothing
	if doc, err := jsonedit.ParseCommented(content); err == nil {
		return doc.Root
	}
	return nil
}

// TrustSeverity returns the severity of what a person has yet to trust. It is an error once they use the host, which
// then has files in their home besides the one that apply writes.
func (l Layout) TrustSeverity() finding.Severity {
	entries, _ := os.ReadDir(l.Home()) // without the folder, there are none
	for _, entry := range entries {
		if !strings.HasPrefix(l.User, filepath.Join(l.Home(), entry.Name())) {
			return finding.Error
		}
	}
	return finding.Warning
}

package host

import (
	"os"
	"strings"

	"github.com/harness/harness/internal/finding"
	"github.com/harness/harness/internal/lib/disk"
	"github.com/harness/harness/internal/lib/fspath"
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
		if !strings.HasPrefix(l.User, fspath.Join(l.Home(), entry.Name())) {
			return finding.Error
		}
	}
	return finding.Warning
}

// Setting is a value in a file of a host's.
type Setting struct {
	*jsonedit.Node
	File string
}

// SettingIn returns the value at some keys in the last of the files that has one. Files are named from root, or by
// their absolute paths.
func SettingIn(root string, files []string, keys ...string) Setting {
	var last Setting
	for _, file := range files {
		if node := Peek(PathFrom(root, file)).At(keys...); node != nil {
			last = Setting{node, file}
		}
	}
	return last
}

// IsFalse reports whether the setting is there, and false.
func (s Setting) IsFalse() bool { return s.Kind() == jsonedit.Bool && !s.True() }

// Disables returns the finding that the setting turns hooks off.
func (s Setting) Disables(message, fix string) finding.Finding {
	return finding.HooksDisabled.At(PlaceOf(s.File, s.Node), message, fix)
}

// AskAdministrator is the fix for a setting that holds for a whole machine.
const AskAdministrator = "ask whoever manages this machine"

// WiredIn returns the handlers in one of the host's settings files. One that the host can't load has none.
func (h Host) WiredIn(path string) []Wired {
	doc, _ := h.ReadSettings(path, path)
	if doc == nil {
		return nil
	}
	var all []Wired
	for _, event := range Events(doc) {
		all = append(all, h.Scan(doc, event)...)
	}
	return all
}

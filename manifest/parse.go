package manifest

import (
	"fmt"
	"reflect"
	"strconv"

	"github.com/harness/harness/internal/finding"
)

// Parse reads a manifest; file is the name that its messages cite. The error
// lists every fault, each with line and column. With an error, the manifest is
// nil or holds only what could be read.
func Parse(file string, content []byte) (*Manifest, error) {
	root, faults := readYAML(file, content)
	if root == nil {
		return nil, faults
	}
	if written := root.get("version"); written != nil {
		if number, err := strconv.Atoi(written.text); err == nil && number > formatVersion {
			return nil, finding.List{finding.ManifestVersion.At(written.place,
				fmt.Sprintf("the manifest has version %d, and this harness reads version %d", number, formatVersion), "upgrade harness")}
		}
	}
	m := &Manifest{places: places{}}
	d := &decoder{places: m.places, faults: faults}
	d.decode("the manifest", root, reflect.ValueOf(m).Elem())
	if d.given(&m.Version) && d.sound(&m.Version) && m.Version != formatVersion {
		d.failAt(&m.Version, finding.ManifestVersion, fmt.Sprintf("there is no version %d", m.Version), "write version: 1")
	}
	if len(d.faults) > 0 {
		return m, d.faults.Sorted()
	}
	return m, nil
}

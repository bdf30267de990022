package sqlite

import (
	"testing"

	"github.com/harness/harness/internal/lib/fspath"
)

func TestASidecarIsNeverText(t *testing.T) {
	for _, c := range []struct {
		path  fspath.Path
		start string
		want  bool
	}{
		{"/shop.db-wal", "\x37\x7f\x06\x82\x00\x2d\xe2\x18", true},
		{"/shop.db-shm", "\x18\xe2\x2d\x00", true},
		{"/shop.db-journal", "", true},
		{"/work-journal", "Monday: began.", false},
		{"/shop.db", mark, false},
	} {
		if got := IsSidecar(c.path, []byte(c.start)); got != c.want {
			t.Errorf("%s is a sidecar: %t, want %t", c.path, got, c.want)
		}
	}
}

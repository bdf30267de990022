package disk_test

import (
	"os"
	"strconv"
	"testing"
	"time"

	"github.com/harness/harness/internal/lib/disk"
	"github.com/harness/harness/internal/lib/fspath"
)

func TestAFileIsNoOlderThanTheMomentThatWasAwaited(t *testing.T) {
	dir := fspath.Of(t.TempDir())
	for i := range 20 {
		moment, path := time.Now(), dir.Join(strconv.Itoa(i))
		disk.AwaitClock(moment)
		if err := os.WriteFile(string(path), nil, 0o600); err != nil {
			t.Fatal(err)
		}

		stamp, err := disk.StampOf(path)
		if early := moment.Sub(time.Unix(0, stamp.Changed)); err != nil || early > 0 {
			t.Fatalf("the file is %v older than the moment (%v)", early, err)
		}
	}
}

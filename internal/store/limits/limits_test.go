package limits_test

import (
	"os"
	"testing"

	"github.com/harness/harness/internal/scratch"
	"github.com/harness/harness/internal/store/limits"
)

func TestMain(m *testing.M) { os.Exit(scratch.Main(m)) }

func TestWithoutOptionsTheDefaultHolds(t *testing.T) {
	if got, err := limits.Current(); got != limits.Default || err != nil {
		t.Errorf("got %+v and %v", got, err)
	}
}

// No harness lies beside the test binary, so limits that are out of date can't be asked for again.
func TestStoredLimitsHoldUntilAnOptionChanges(t *testing.T) {
	stored := limits.Limits{Journal: 1 << 20, Recovery: 2 << 20}
	for _, changed := range []string{"the file", "HARNESS_JOURNAL_LIMIT", "HARNESS_RECOVERY_LIMIT"} {
		t.Run(changed, func(t *testing.T) {
			config := scratch.New(t)
			t.Setenv("XDG_CONFIG_HOME", config.Root)
			config.Write("harness/options.yaml", "journal_limit: 1MiB")

			if err := limits.Store(func() limits.Limits { return stored }); err != nil {
				t.Fatal(err)
			}
			if got, err := limits.Current(); got != stored || err != nil {
				t.Errorf("before the change, got %+v and %v", got, err)
			}

			if changed == "the file" {
				config.Write("harness/options.yaml", "journal_limit: 3MiB")
			} else {
				t.Setenv(changed, "3MiB")
			}
			if got, err := limits.Current(); got != limits.Default || err == nil {
				t.Errorf("after the change, got %+v and %v", got, err)
			}
		})
	}
}

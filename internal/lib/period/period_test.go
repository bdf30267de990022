package period_test

import (
	"testing"
	"time"

	"github.com/harness/harness/internal/lib/period"
)

func TestParse(t *testing.T) {
	const day = 24 * time.Hour
	for text, want := range map[string]time.Duration{
		"90s": 90 * time.Second, "1h30m": 90 * time.Minute, "7d": 7 * day, "1.5d": 36 * time.Hour, "2w": 14 * day,
	} {
		if got, ok := period.Parse(text); !ok || got != want {
			t.Errorf("%q: got %v and %t, want %v", text, got, ok, want)
		}
	}
}

func TestParseRejects(t *testing.T) {
	for _, text := range []string{"", "7", "d", "0s", "0d", "-1h", "-2w", "1y", "7 d", "1d12h", "1h2d", "99999w"} {
		if got, ok := period.Parse(text); ok {
			t.Errorf("%q is read as %v", text, got)
		}
	}
}

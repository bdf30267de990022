// Package period reads lengths of time as people write them.
package period

import (
	"strings"
	"time"
)

// Parse is [time.ParseDuration] with days and weeks, as in 7d and 2w. It reports false for any other text, and for a
// length that isn't above 0.
func Parse(text string) (time.Duration, bool) {
	scale := time.Duration(1)
	if number, ok := strings.CutSuffix(text, "d"); ok {
		text, scale = number+"h", 24
	} else if number, ok := strings.CutSuffix(text, "w"); ok {
		text, scale = number+"h", 7*24
	}
	length, err := time.ParseDuration(text)
	overflows := length*scale/scale != length
	return length * scale, err == nil && length > 0 && !overflows
}

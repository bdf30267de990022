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
	switch strings.TrimLeft(text, "+.0123456789") {
	case "d":
		scale = 24
	case "w":
		scale = 7 * 24
	}
	if scale > 1 {
		text = text[:len(text)-1] + "h"
	}

	length, err := time.ParseDuration(text)
	overflows := length*scale/scale != length
	return length * scale, err == nil && length > 0 && !overflows
}

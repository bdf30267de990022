//go:build !linux && !darwin

package disk

import "time"

// clock returns the earliest time that a file written now can get.
func clock() time.Time { return time.Now().Add(-LongestTick) }

package disk

import (
	"time"

	"golang.org/x/sys/unix"
)

// clock returns the earliest time that a file written now can get. Linux stamps files with the time of its last tick.
func clock() time.Time {
	var now unix.Timespec
	if err := unix.ClockGettime(unix.CLOCK_REALTIME_COARSE, &now); err != nil {
		return time.Now().Add(-LongestTick)
	}
	return time.Unix(now.Unix())
}

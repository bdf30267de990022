package disk

import "time"

// clock returns the earliest time that a file written now can get. macOS stamps files to the microsecond.
func clock() time.Time { return time.Now().Truncate(time.Microsecond) }

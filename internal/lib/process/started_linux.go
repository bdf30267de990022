package process

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/harness/harness/internal/lib/fspath"
)

// WorkingIn returns the processes that work in a folder or below it, and that were started after this moment, but for
// this one and those that started it.
func WorkingIn(folder fspath.Path, since time.Time) []Identity {
	// The kernel counts a process's start in hundredths of a second since the machine's own.
	const tick = 10 * time.Millisecond
	own, parent := readStat(os.Getpid())
	earliest := own.Start - int64(time.Since(since)/tick) - 1

	isOurs := map[int]bool{own.ID: true}
	for id := parent; id > 1 && !isOurs[id]; _, id = readStat(id) {
		isOurs[id] = true
	}

	var found []Identity
	entries, _ := os.ReadDir("/proc") // without it, none is known
	for _, entry := range entries {
		id, err := strconv.Atoi(entry.Name())
		if err != nil || isOurs[id] {
			continue
		}
		dir, _ := os.Readlink(fmt.Sprintf("/proc/%d/cwd", id)) // another user's can't be read
		if !folder.Holds(fspath.Of(dir)) {
			continue
		}
		if other, parent := readStat(id); other.Start >= earliest && parent != own.ID {
			found = append(found, other)
		}
	}
	return found
}

// IsRunning reports whether the process has yet to end.
func (i Identity) IsRunning() bool {
	now, _ := readStat(i.ID)
	return now == i
}

// readStat returns zero values for a process that has ended.
func readStat(id int) (found Identity, parent int) {
	// These are the places of the fields that follow the program's name, which may hold anything.
	const stateAt, parentAt, startAt = 0, 1, 19
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", id))
	fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
	if len(fields) <= startAt || fields[stateAt] == "Z" {
		return Identity{}, 0
	}

	parent, _ = strconv.Atoi(fields[parentAt])
	start, _ := strconv.ParseInt(fields[startAt], 10, 64)
	return Identity{id, start}, parent
}

// HasOpen reports whether another process of this user has a file open.
func HasOpen(file fspath.Path) bool {
	descriptors, _ := filepath.Glob("/proc/[0-9]*/fd/*") // the pattern is sound
	own := fmt.Sprintf("/proc/%d/", os.Getpid())
	return slices.ContainsFunc(descriptors, func(descriptor string) bool {
		target, _ := os.Readlink(descriptor) // it may have been closed since
		return target == string(file) && !strings.HasPrefix(descriptor, own)
	})
}

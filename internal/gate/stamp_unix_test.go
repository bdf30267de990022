//go:build unix

package gate_test

import (
	"os"
	"strings"
	"syscall"
	"testing"
	"testing/synctest"

	"github.com/harness/harness/internal/scratch"
)

// mapped returns a file's content as shared memory. Only the first write to the memory changes the file's times, so a
// later write looks like one within the same tick of the file system's clock.
func mapped(t *testing.T, path string, size int) []byte {
	t.Helper()
	file, err := os.OpenFile(path, os.O_RDWR, 0)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()

	memory, err := syscall.Mmap(int(file.Fd()), 0, size, syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_SHARED)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = syscall.Munmap(memory) })
	return memory
}

func TestALossWithinOneTickOfTheClockIsNoticed(t *testing.T) {
	t.Parallel()
	const committed, edited = "old\n", "new\n"
	p := scratch.New(t)
	apply(t, p, "gates: [{name: recovery, kind: recovery}]")
	p.Write("notes", committed)
	p.Sh("touch -t 200101010000 notes; git init -q; git add .; git commit -qm start")
	notes := mapped(t, p.Path("notes"), len(committed))

	// The fake clock stands in the year 2000, so however slow the machine is, no tick passes after the edit.
	synctest.Test(t, func(t *testing.T) {
		copy(notes, edited)
		send(p, "PreToolUse", shellCall("./revert"))

		copy(notes, committed)
		told := send(p, "PostToolUse", shellCall("./revert")).Get("systemMessage").Str
		if !strings.Contains(told, "lost earlier work: notes") {
			t.Errorf("the user is told %q", told)
		}
	})
}

package jsonl_test

import (
	"strings"
	"testing"

	"github.com/harness/harness/internal/lib/jsonl"
	"github.com/harness/harness/internal/scratch"
)

func TestRecords(t *testing.T) {
	const a, b = `{"id":"a"}`, `{"id":"b"}`
	padded := func(size int) string { return `{"id":"long","pad":"` + strings.Repeat("x", size) + `"}` }

	for _, c := range []struct {
		name, content, ids string
		damaged            int
	}{
		{"an empty file", "", "", 0},
		{"no last line end", a + "\n" + b, "a b", 0},
		{"blank lines and CRLF", a + "\r\n\r\n \n" + b + "\r\n", "a b", 0},
		{"lines that are no objects", a + "\nnoise\n[1]\n" + b + "\n", "a b", 2},
		{"a half-written end", a + "\n" + `{"id":"b`, "a", 1},
		{"a record after half of one", `{"id":"cut","in":{"x` + a + "\n" + b + "\n", "a b", 1},
		{"a line longer than the buffer", padded(200<<10) + "\n" + b + "\n", "long b", 0},
		{"a line over the limit", padded(16<<20) + "\n" + b + "\n", "b", 1},
	} {
		t.Run(c.name, func(t *testing.T) {
			p := scratch.New(t)
			p.Write("log", c.content)
			file := &jsonl.File{Path: p.Path("log")}

			var ids []string
			for record := range file.Records {
				ids = append(ids, record["id"].Str)
			}

			if got := strings.Join(ids, " "); got != c.ids || file.Damaged != c.damaged {
				t.Errorf("got %q and %d damaged, want %q and %d", got, file.Damaged, c.ids, c.damaged)
			}
			if file.Err != nil || file.Offset != int64(len(c.content)) {
				t.Errorf("read %d of %d bytes: %v", file.Offset, len(c.content), file.Err)
			}
		})
	}
}

func TestWhatIsNoFileGivesAnError(t *testing.T) {
	p := scratch.New(t)
	for _, path := range []string{p.Root, p.Path("absent")} {
		file := &jsonl.File{Path: path}
		for record := range file.Records {
			t.Errorf("%s holds %v", path, record)
		}
		if file.Err == nil {
			t.Errorf("%s was read without an error", path)
		}
	}
}

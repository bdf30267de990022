// Package jsonl reads a file that another program appends lines of JSON to, one line at a time.
package jsonl

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"io"

	"github.com/tidwall/gjson"

	"github.com/harness/harness/internal/lib/disk"
	"github.com/harness/harness/internal/lib/jsonedit"
)

// maxLine is the longest line that is read, in bytes. A longer one counts as damaged.
const maxLine = 16 << 20

// Record is the members of one line's object.
type Record = map[string]gjson.Result

// File is a file of records. Its other fields say how reading it went.
type File struct {
	Path string
	// Offset is how many bytes have been read.
	Offset int64
	// Damaged counts the lines that hold no whole object.
	Damaged int
	// Err is why the file couldn't be read to its end.
	Err error
}

// Records yields the records in order, and goes on after a damaged line.
func (f *File) Records(yield func(Record) bool) {
	file, _, err := disk.OpenRegular(f.Path)
	if err != nil {
		f.Err = err
		return
	}
	defer file.Close()

	lines := bufio.NewReaderSize(file, 64<<10)
	for {
		line, isWhole, err := f.readLine(lines)
		if record := f.decode(line, isWhole); record != nil && !yield(record) {
			return
		}
		if err != nil {
			if !errors.Is(err, io.EOF) {
				f.Err = err
			}
			return
		}
	}
}

// readLine returns a copy of the next line. Of one that is too long, it keeps nothing.
func (f *File) readLine(lines *bufio.Reader) (line []byte, isWhole bool, err error) {
	var parts [][]byte
	length := 0
	for err = bufio.ErrBufferFull; errors.Is(err, bufio.ErrBufferFull); {
		var part []byte
		part, err = lines.ReadSlice('\n')
		length += len(part)
		if length > maxLine {
			parts = nil
			continue
		}
		parts = append(parts, bytes.Clone(part))
	}

	f.Offset += int64(length)
	if len(parts) == 1 {
		return parts[0], true, err
	}
	return bytes.Join(parts, nil), length <= maxLine, err
}

// decode returns a line's record, or nil for a line that has none.
func (f *File) decode(line []byte, isWhole bool) Record {
	if isWhole && len(bytes.TrimSpace(line)) == 0 {
		return nil
	}
	record, err := jsonedit.Fields(line)
	if err == nil {
		return record
	}
	f.Damaged++
	return recordAtEnd(line)
}

// recordAtEnd returns the record that was appended to a half-written one, which has no line end. Without one, it
// returns nil.
func recordAtEnd(line []byte) Record {
	const mostTries = 256
	if !bytes.HasSuffix(bytes.TrimSpace(line), []byte("}")) {
		return nil
	}

	for range mostTries {
		at := bytes.Index(line[1:], []byte(`{"`))
		if at < 0 {
			break
		}
		line = line[1+at:]
		if json.Valid(line) {
			record, _ := jsonedit.Fields(line) // one that nests too deep is part of the damage
			return record
		}
	}
	return nil
}

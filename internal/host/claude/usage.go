package claude

import (
	"bufio"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/harness/harness/internal/host/event"
)

// Usage reads the session's transcript and those of its subagents. The host
// writes a message once for each of its blocks, with growing counts.
func (protocol) Usage(transcript string, since time.Time, messages map[string]event.Tokens) error {
	err := addUsage(transcript, since, messages)
	subagents := filepath.Join(strings.TrimSuffix(transcript, ".jsonl"), "subagents")
	_ = filepath.WalkDir(subagents, func(path string, _ fs.DirEntry, _ error) error {
		if strings.HasSuffix(path, ".jsonl") {
			err = errors.Join(err, addUsage(path, since, messages))
		}
		return nil
	})
	return err
}

func addUsage(path string, since time.Time, messages map[string]event.Tokens) error {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return errors.Join(err, fs.ErrInvalid)
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	const longestLine = 64 << 20
	lines := bufio.NewScanner(file)
	lines.Buffer(nil, longestLine)
	for lines.Scan() {
		fields := gjson.GetManyBytes(lines.Bytes(), "message.id", "message.usage", "timestamp")
		id, usage, at := fields[0].Str, fields[1], fields[2].Time()
		if id == "" || !usage.IsObject() || (!at.IsZero() && at.Before(since)) {
			continue
		}
		seen := messages[id]
		messages[id] = event.Tokens{
			Input:      max(seen.Input, usage.Get("input_tokens").Int()),
			Output:     max(seen.Output, usage.Get("output_tokens").Int()),
			CacheRead:  max(seen.CacheRead, usage.Get("cache_read_input_tokens").Int()),
			CacheWrite: max(seen.CacheWrite, usage.Get("cache_creation_input_tokens").Int()),
		}
	}
	return lines.Err()
}

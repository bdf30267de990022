package claude

import (
	"errors"
	"os"
	"strings"
	"time"

	"github.com/harness/harness/internal/host/event"
	"github.com/harness/harness/internal/lib/fspath"
	"github.com/harness/harness/internal/lib/glob"
	"github.com/harness/harness/internal/lib/jsonl"
)

// usage reads the session's transcript and those of its subagents. The host
// writes a message once for each of its blocks, with growing counts.
func usage(transcript string, since time.Time, messages map[string]event.Tokens) error {
	err := addUsage(transcript, since, messages)
	subagents := fspath.Join(strings.TrimSuffix(transcript, ".jsonl"), "subagents")
	for _, name := range glob.Find(os.DirFS(subagents), "**/*.jsonl") {
		err = errors.Join(err, addUsage(fspath.Join(subagents, name), since, messages))
	}
	return err
}

func addUsage(path string, since time.Time, messages map[string]event.Tokens) error {
	file := jsonl.File{Path: path}
	for record := range file.Records {
		id, usage, at := record["message"].Get("id").Str, record["message"].Get("usage"), record["timestamp"].Time()
		if id == "" || !usage.IsObject() || (!at.IsZero() && at.Before(since)) {
			continue
		}
		seen := messages[id]
		messages[strings.Clone(id)] = event.Tokens{
			Input:      max(seen.Input, usage.Get("input_tokens").Int()),
			Output:     max(seen.Output, usage.Get("output_tokens").Int()),
			CacheRead:  max(seen.CacheRead, usage.Get("cache_read_input_tokens").Int()),
			CacheWrite: max(seen.CacheWrite, usage.Get("cache_creation_input_tokens").Int()),
		}
	}
	return file.Err
}

package points_test

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/harness/harness/internal/lib/fspath"
	"github.com/harness/harness/internal/store/points"
	"github.com/harness/harness/internal/store/state"
)

func TestWhichPointsGoFirst(t *testing.T) {
	const size = 100 << 10
	for limit, want := range map[int64][]points.ID{
		1024 << 10: {"newest", "newer", "older", "quiet", "told"},
		560 << 10:  {"newest", "newer", "quiet", "told"},
		400 << 10:  {"newest", "quiet", "told"},
		300 << 10:  {"newest", "told"},
	} {
		store, root, now := points.In(state.Folder(t.TempDir())), t.TempDir(), time.Now()
		for i, id := range []points.ID{"told", "quiet", "older", "newer", "newest"} {
			now = now.Add(time.Minute)
			terms := points.Terms{Limit: limit, Now: now, Patience: func() time.Duration { return time.Second }}
			writer, err := store.Begin(id, points.Start{Time: now, Expires: now.Add(time.Hour), Root: fspath.Of(root)}, terms)
			if err != nil {
				t.Fatal(err)
			}
			text := bytes.Repeat([]byte(fmt.Sprint(i)), size)
			left, err := writer.AddFiles([]points.Draft{{File: points.File{Size: size, Content: points.ObjectOf(text)}, Bytes: text}})
			err = errors.Join(err, writer.Finish(nil))
			if i < 2 {
				loss := points.GoneRef{Name: "HEAD", Lost: true, Standing: points.Standing{Expected: id == "quiet"}}
				err = errors.Join(err, writer.End(points.Outcome{Refs: []points.GoneRef{loss}}, points.End{}))
			}
			if err != nil || len(left) > 0 {
				t.Fatalf("%d, %s: %v, and no room for %v", limit, id, err, left)
			}
		}
		listed, err := store.List(fspath.Of(root), now)
		var got []points.ID
		for _, point := range listed {
			got = append(got, point.ID)
		}
		if err != nil || !slices.Equal(got, want) {
			t.Errorf("within %d KiB, %v are left: %v", limit>>10, got, err)
		}
	}
}

// Parallel calls save their points in turns, so one may need room while another is between two of its parts.
func TestAPointStaysWhileItMayStillBeSaved(t *testing.T) {
	const size = 100 << 10
	for age, stays := range map[time.Duration]bool{time.Second: true, time.Minute: false} {
		store, root, now := points.In(state.Folder(t.TempDir())), t.TempDir(), time.Now()
		begin := func(id points.ID, at time.Time) *points.Writer {
			terms := points.Terms{Limit: 200 << 10, Now: at, Patience: func() time.Duration { return time.Second }}
			start := points.Start{Time: at, Expires: at.Add(time.Hour), Root: fspath.Of(root)}
			writer, err := store.Begin(id, start, terms)
			if err != nil {
				t.Fatal(err)
			}
			text := bytes.Repeat([]byte(id), size)
			file := points.File{Size: size, Content: points.ObjectOf(text)}
			if _, err := writer.AddFiles([]points.Draft{{File: file, Bytes: text}}); err != nil {
				t.Fatal(err)
			}
			return writer
		}
		unfinished := begin("a", now)
		begin("b", now.Add(age))
		if err := unfinished.Finish(nil); (err == nil) != stays {
			t.Errorf("finishing a point after %s: %v", age, err)
		}
	}
}

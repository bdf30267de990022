package authorship

import (
	"testing"
	"time"

	"github.com/harness/harness/internal/lib/disk"
	"github.com/harness/harness/internal/lib/fspath"
	"github.com/harness/harness/internal/store/state"
)

func TestAFileFromJustBeforeAScriptIsNotTheScripts(t *testing.T) {
	start := time.Unix(1_700_000_000, 500_000_000)
	record := Record{Calls: []*call{{Start: Start{Session: "one", IsWide: true}, From: start, Until: start.Add(time.Second), HasEnded: true}}}

	for after, want := range map[time.Duration]bool{-time.Microsecond: false, 0: true, time.Second: true, time.Second + 1: false} {
		if got := record.callAt(start.Add(after).UnixNano(), time.Time{}) != nil; got != want {
			t.Errorf("%v after its start: the script's is %v, want %v", after, got, want)
		}
	}
}

func TestAFileIsASessionsOnlyIfAllOfItIs(t *testing.T) {
	const person = ""
	for name, c := range map[string]struct {
		writers []string
		want    string
	}{
		"made and edited":          {[]string{"one", "one"}, "one"},
		"on top of the person's":   {[]string{person, "one"}, ""},
		"edited by the person":     {[]string{"one", person}, ""},
		"edited by them meanwhile": {[]string{"one", person, "one"}, ""},
		"edited by another":        {[]string{"one", "two"}, ""},
	} {
		t.Run(name, func(t *testing.T) {
			top := fspath.Of(t.TempDir())
			log := LogOf(state.Folder(t.TempDir()), top, time.Second)
			file := Sighting{Path: top.Join("notes")}
			add := func(writer string, entry Entry) {
				if writer == person {
					return
				}
				if err := log.Add(entry); err != nil {
					t.Fatal(err)
				}
			}

			for _, writer := range c.writers {
				add(writer, Entry{Start: &Start{Call: "edit", Session: writer, Time: time.Now(), Files: []Sighting{file}}})
				file.Stamp = disk.Stamp{Size: file.Stamp.Size + 1, Changed: time.Now().UnixNano()}
				add(writer, Entry{End: &End{Call: "edit", Time: time.Now(), Files: []Sighting{file}}})
			}

			record, err := log.Read(Present{Top: top, Time: time.Now(), Files: []Sighting{file}})
			if got := record.OfVersion(file.Stamp.Sum()).Session; err != nil || got != c.want {
				t.Errorf("the author is %q (%v), want %q", got, err, c.want)
			}
		})
	}
}

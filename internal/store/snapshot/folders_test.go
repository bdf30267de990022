package snapshot

import (
	"encoding/json"
	"reflect"
	"testing"

	"github.com/harness/harness/internal/host"
)

func TestEveryStartFolderGetsItsOwnRecordBack(t *testing.T) {
	created := File{Containers: []Container{{At: "/"}}}
	found := File{Containers: []Container{{At: "/hooks"}}}
	written := Snapshot{Version: Version, Policy: json.RawMessage("{}"), Hosts: map[host.TargetName]File{
		"claude": created, "claude:a": created, "claude:b": found, "claude:c": created, "claude:d": found,
		"claude:alone": {FolderWasEmpty: true}, "gemini:a": created, "gemini:b": created,
	}}
	read, err := Parse(written.Bytes())
	if err != nil {
		t.Fatal(err)
	}
	if !reflect.DeepEqual(read.Hosts, written.Hosts) {
		t.Errorf("got %v from\n%s", read.Hosts, written.Bytes())
	}
}

package snapshot

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/harness/harness/internal/host"
	"github.com/harness/harness/internal/lib/jsonedit"
)

// stored is a snapshot as its file has it.
type stored struct {
	Snapshot
	Hosts map[host.TargetName]storedFile `json:"hosts,omitempty"`
}

// storedFile is the record of one settings file or, with Folders, of the files in all of those start folders.
//
// A shared record has a name that no start folder has, such as claude:*1.
type storedFile struct {
	Folders []string `json:"folders,omitempty"`
	File
}

// shareRecords stores one record for the start folders of a host that have the same.
func shareRecords(files map[host.TargetName]File) map[host.TargetName]storedFile {
	type likeness struct{ host, record string }
	var kinds []likeness
	alike := map[likeness][]host.TargetName{}
	shared := map[host.TargetName]storedFile{}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		shared[name] = storedFile{File: files[name]}
		if _, isBelow := name.Below(); isBelow {
			hostName, _, _ := strings.Cut(string(name), ":")
			kind := likeness{hostName, string(jsonedit.Marshal(files[name]))}
			if alike[kind] == nil {
				kinds = append(kinds, kind)
			}
			alike[kind] = append(alike[kind], name)
		}
	}

	counts := map[string]int{}
	for _, kind := range slices.DeleteFunc(kinds, func(kind likeness) bool { return len(alike[kind]) == 1 }) {
		record := storedFile{File: files[alike[kind][0]]}
		for _, name := range alike[kind] {
			folder, _ := name.Below()
			record.Folders = append(record.Folders, folder)
			delete(shared, name)
		}
		counts[kind.host]++
		shared[host.TargetName(fmt.Sprintf("%s:*%d", kind.host, counts[kind.host]))] = record
	}
	return shared
}

// spreadRecords is the inverse of shareRecords.
func spreadRecords(shared map[host.TargetName]storedFile) map[host.TargetName]File {
	files := map[host.TargetName]File{}
	for _, name := range slices.Sorted(maps.Keys(shared)) {
		record := shared[name]
		if len(record.Folders) == 0 {
			files[name] = record.File
		}
		hostName, _, _ := strings.Cut(string(name), ":")
		for _, folder := range record.Folders {
			files[host.TargetName(hostName+":"+folder)] = record.File
		}
	}
	return files
}

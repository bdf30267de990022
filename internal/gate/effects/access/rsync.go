package access

import (
	"io/fs"
	"slices"
	"strings"

	"github.com/harness/harness/internal/cmdline/shell"
	"github.com/harness/harness/internal/lib/disk"
)

// rsync adds a copy and, with --delete, the deletion of what only the copy's target holds.
func (u *use) rsync(args []shell.Word) {
	parsed := shell.Grammar("e|rsh= exclude= include= f|filter= exclude-from= n|dry-run list-only").Parse(args)
	excluded := shell.Strings(parsed.Values("exclude"))
	u.transfer(parsed, Copy, &Tree{Exclude: excluded})
	deletes := slices.ContainsFunc(parsed.Options, func(option shell.Option) bool {
		return option.Name == "del" || strings.HasPrefix(option.Name, "delete")
	})
	if !deletes || parsed.Has("dry-run", "list-only") {
		return
	}
	if parsed.Has("delete-excluded") {
		excluded = nil
	}
	copies := slices.DeleteFunc(slices.Clone(u.accesses), func(a Access) bool {
		return a.Tree == nil || a.Tree.Mirrors == "" || !shell.Word(a.Tree.Mirrors).Known()
	})
	for _, written := range copies {
		// A single file that is copied has nothing below it to delete.
		if disk.Exists(written.Tree.Mirrors) && !disk.IsFolder(disk.Resolve(written.Tree.Mirrors)) {
			continue
		}
		extra := &Tree{Exclude: excluded}
		extra.narrow(true, func(file string, _ fs.FileInfo) bool {
			return !slices.ContainsFunc(copies, func(other Access) bool {
				return other.Path == written.Path && disk.Exists(other.Tree.Mirrors+"/"+file)
			})
		})
		// The folder itself stays, and is followed if it is a link.
		u.add(Write|Delete, extra, written.Path+"/")
	}
}

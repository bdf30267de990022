package fspath

import (
	"io/fs"
	"iter"
	"os"
	"path"
)

// Walk yields all that lies below a directory, by its name from there, with the nearest first. It goes only into the
// directories for which enters holds, follows no link below the top, and passes over what it can't list.
func (p Path) Walk(enters func(name string) bool) iter.Seq2[string, fs.DirEntry] {
	return func(yield func(string, fs.DirEntry) bool) {
		for queue := []string{"."}; len(queue) > 0; queue = queue[1:] {
			entries, _ := os.ReadDir(string(p.Join(queue[0])))
			for _, entry := range entries {
				name := path.Join(queue[0], entry.Name())
				if !yield(name, entry) {
					return
				}
				if entry.IsDir() && enters(name) {
					queue = append(queue, name)
				}
			}
		}
	}
}

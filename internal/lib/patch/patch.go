// Package patch reads which files a patch changes, in apply_patch's form or as a unified diff.
package patch

import "strings"

// File is one mention of a file in a patch. A unified diff mentions each twice: as it was, and as it becomes.
type File struct {
	Path string
	// Deleted says that the file is gone afterwards, also if it only moves.
	Deleted bool
	// IsWhole says that the patch gives all of the file.
	IsWhole bool
	// Added holds the lines that the patch puts into it, and Removed those that it takes out.
	Added, Removed []string
}

// Files returns the files that a patch names, in order.
func Files(text string) []File {
	if strings.Contains(text, "*** Begin Patch") {
		return read(text, envelopeHeader)
	}
	return read(text, func(line string) (header, bool) {
		if found, ok := envelopeHeader(line); ok {
			return found, true
		}
		return unifiedHeader(line)
	})
}

// Paths returns the names of [Files].
func Paths(text string) []string {
	var paths []string
	for _, file := range Files(text) {
		paths = append(paths, file.Path)
	}
	return paths
}

// header is a line that names a file.
type header struct {
	File
	// deletesPrevious says that the file named before it is gone afterwards.
	deletesPrevious bool
}

func read(text string, headerOf func(line string) (header, bool)) []File {
	var files []File
	for line := range strings.Lines(text) {
		last := len(files) - 1
		if found, ok := headerOf(line); ok {
			if found.deletesPrevious && last >= 0 {
				files[last].Deleted = true
			}
			files = append(files, found.File)
		} else if added, ok := strings.CutPrefix(line, "+"); ok && last >= 0 {
			files[last].Added = append(files[last].Added, strings.TrimRight(added, "\r\n"))
		} else if removed, ok := strings.CutPrefix(line, "-"); ok && last >= 0 {
			files[last].Removed = append(files[last].Removed, strings.TrimRight(removed, "\r\n"))
		}
	}
	return files
}

func envelopeHeader(line string) (header, bool) {
	verb, name, ok := strings.Cut(strings.TrimSpace(line), ": ")
	found := header{File: File{Path: strings.TrimSpace(name)}}
	switch verb {
	case "*** Add File":
		found.IsWhole = true
	case "*** Update File":
	case "*** Delete File":
		found.Deleted = true
	case "*** Move to":
		found.deletesPrevious = true
	default:
		ok = false
	}
	return found, ok
}

func unifiedHeader(line string) (header, bool) {
	for _, lead := range []string{"--- ", "+++ ", "rename from ", "rename to "} {
		if name, ok := strings.CutPrefix(line, lead); ok {
			name, _, _ = strings.Cut(strings.TrimSpace(name), "\t")
			name = strings.TrimPrefix(strings.TrimPrefix(name, "a/"), "b/")
			gone := lead == "rename to " || (lead == "+++ " && name == "/dev/null")
			return header{File: File{Path: name}, deletesPrevious: gone}, true
		}
	}
	return header{}, false
}

package recovery

import (
	"slices"

	"github.com/harness/harness/internal/lib/disk"
	"github.com/harness/harness/internal/repo/git"
	"github.com/harness/harness/internal/store/points"
)

// takeStaged adds staged versions. Git is asked for those that the latest point lacks, some at a time.
func (s *saving) takeStaged(repo git.Repo, staged []points.File) {
	const atOnce = 32
	isKnown := func(file points.File) bool {
		known := s.known[versionOf(file)]
		return known.InIndex == file.InIndex && s.store.Has(known)
	}

	staged = slices.DeleteFunc(slices.Clone(staged), func(file points.File) bool { return !s.isWanted(file.Path) })
	for files := range slices.Chunk(staged, atOnce) {
		if cause := s.overrun(); cause != "" {
			s.lack(cause, files[0].Path)
			return
		}

		var ids []string
		for _, file := range files {
			if !isKnown(file) {
				ids = append(ids, file.InIndex)
			}
		}
		blobs, err := repo.Blobs(ids, points.MaxFileSize)
		if err != nil {
			s.fail(err, "the staged versions")
			return
		}

		for _, file := range files {
			s.addStaged(file, blobs, !slices.Contains(ids, file.InIndex))
		}
	}
}

func (s *saving) addStaged(file points.File, blobs map[string][]byte, isKnown bool) {
	// It has the author of the work tree's version, which was made from it.
	if stamp, err := disk.StampOf(file.Path); err == nil {
		file.Stamp = stamp.Sum()
	}

	switch bytes, isRead := blobs[file.InIndex]; {
	case isKnown:
		known := s.known[versionOf(file)]
		file.Content, file.Size = known.Content, known.Size
		s.add(points.Draft{File: file})
	case isRead:
		file.Content, file.Size = points.ObjectOf(bytes), int64(len(bytes))
		s.add(points.Draft{File: file, Bytes: bytes})
	default:
		s.lack(points.TooLarge, file.Path)
	}
}

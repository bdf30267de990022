package git

import (
	"bytes"
	"cmp"
	"crypto/sha1"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/harness/harness/internal/lib/disk"
)

// BlobID returns git's id for content, in a repository whose ids have that length.
func BlobID(content []byte, length int) string {
	sum := sha1.New()
	if length == 2*sha256.Size {
		sum = sha256.New()
	}
	fmt.Fprintf(sum, "blob %d\x00", len(content))
	sum.Write(content)
	return fmt.Sprintf("%x", sum.Sum(nil))
}

// BlobIDs returns the ids that a file's content may have in git: as it is, and with its line ends converted.
func BlobIDs(content []byte, length int) []string {
	ids := []string{BlobID(content, length)}
	if bytes.Contains(content, []byte("\r\n")) {
		ids = append(ids, BlobID(bytes.ReplaceAll(content, []byte("\r\n"), []byte("\n")), length))
	}
	return ids
}

// BlobIDsOfAnyHash is [BlobIDs] for a repository that may use SHA-1 or SHA-256.
func BlobIDsOfAnyHash(content []byte) []string {
	return append(BlobIDs(content, 2*sha1.Size), BlobIDs(content, 2*sha256.Size)...)
}

func oneEachLine(texts []string) []byte { return []byte(strings.Join(texts, "\n") + "\n") }

// Found is an object that a repository has.
type Found struct {
	ID   string
	Size int
}

// Find returns the object that each name, such as an id, stands for. A name that stands for none is left out.
func (r Repo) Find(names []string) (map[string]Found, error) {
	if len(names) == 0 {
		return nil, nil
	}
	out, err := r.Run(oneEachLine(names), "cat-file", "--batch-check=%(objectname) %(objectsize)")
	found := map[string]Found{}
	for i, line := range strings.SplitN(string(out), "\n", len(names)) {
		id, rest, _ := strings.Cut(strings.TrimSpace(line), " ")
		if size, err := strconv.Atoi(rest); err == nil {
			found[names[i]] = Found{id, size}
		}
	}
	return found, err
}

// Blobs returns the content of those ids that are in the repository and have at most that many bytes. An empty
// id stands for no version, and is passed over.
func (r Repo) Blobs(ids []string, most int) (map[string][]byte, error) {
	ids = slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return id == "" })
	found, err := r.Find(ids)
	small := slices.DeleteFunc(ids, func(id string) bool {
		return found[id].ID == "" || found[id].Size > most
	})
	if err != nil || len(small) == 0 {
		return nil, err
	}
	out, err := r.Run(oneEachLine(small), "cat-file", "--batch=%(objectsize)")
	blobs := map[string][]byte{}
	for _, id := range small {
		line, rest, _ := bytes.Cut(out, []byte{'\n'})
		if size, err := strconv.Atoi(string(line)); err == nil && size < len(rest) {
			blobs[id] = rest[:size]
			rest = rest[size+1:]
		}
		out = rest
	}
	return blobs, err
}

// Versions holds the ids of files' contents, by their paths from the top of the work tree.
type Versions map[string][]string

// VersionsIn returns what commits added or changed. Each item is a commit's id, which may be followed by a space and
// the id of the commit to compare it with, in place of its parent. A file that was deleted has the id "".
func (r Repo) VersionsIn(commits []string) (Versions, error) {
	versions := Versions{}
	if len(commits) == 0 {
		return versions, nil
	}
	out, err := r.Run(oneEachLine(commits),
		"diff-tree", "--stdin", "-r", "-z", "--root", "--no-commit-id", "--no-renames")
	for records := strings.Split(string(out), "\x00"); len(records) > 1; records = records[2:] {
		// two modes, two ids, a letter
		if fields := strings.Fields(records[0]); len(fields) == 5 {
			versions[records[1]] = append(versions[records[1]], Object{fields[1], fields[3]}.IDIfAny())
		}
	}
	return versions, err
}

// StashedVersions returns the files that stashes hold.
func (r Repo) StashedVersions(stashes ...Stash) (Versions, error) {
	var commits []string
	for _, stash := range stashes {
		commits = append(append(commits, stash.ID+" "+stash.Parents[0]), stash.Parents[1:]...)
	}
	return r.VersionsIn(commits)
}

// Unreachable returns the commits that some objects lead to, and that neither a ref nor one of the holders does.
func (r Repo) Unreachable(ids, holders []string) ([]string, error) {
	return r.revisions(ids, holders, "--not", "--all")
}

// Added returns the newest commits that some objects lead to, and none of the earlier ones does.
func (r Repo) Added(ids, earlier []string, most int) ([]string, error) {
	return r.revisions(ids, earlier, "--max-count="+strconv.Itoa(most))
}

// RecentObjects returns all that is held by the newest commits which a ref, or one of some more objects, leads to.
func (r Repo) RecentObjects(more []string, most int) ([]string, error) {
	return r.revisions(more, nil,
		"--all", "--max-count="+strconv.Itoa(most), "--objects", "--no-object-names", "--missing=allow-any")
}

func (r Repo) revisions(from, without []string, options ...string) ([]string, error) {
	names := slices.Clone(from)
	for _, id := range without {
		names = append(names, "^"+id)
	}
	out, err := r.Run(oneEachLine(names), append([]string{"rev-list", "--ignore-missing", "--stdin"}, options...)...)
	return strings.Fields(string(out)), err
}

// Filtered returns those of the files that git converts, beyond their line ends, when it stores them.
func (r Repo) Filtered(files []string) (map[string]bool, error) {
	out, err := r.Run([]byte(strings.Join(files, "\x00")),
		"check-attr", "-z", "--stdin", "filter", "ident", "working-tree-encoding")
	filtered := map[string]bool{}
	// a path, an attribute, its value
	for fields := strings.Split(string(out), "\x00"); len(fields) > 2; fields = fields[3:] {
		if fields[2] != "unspecified" && fields[2] != "unset" {
			filtered[fields[0]] = true
		}
	}
	return filtered, err
}

// StashedFiles returns the paths of the files that any stash holds now.
func (r Repo) StashedFiles() ([]string, error) {
	tips, tipsErr := r.Tips()
	versions, err := r.StashedVersions(tips.Stashes...)
	return slices.Sorted(maps.Keys(versions)), cmp.Or(tipsErr, err)
}

// Blob returns the file that a name such as HEAD:./README stands for, if it has
// at most limit bytes. Where there is none, the error is [fs.ErrNotExist].
func (r Repo) Blob(name string, limit int) ([]byte, error) {
	out, err := r.Run([]byte(name+"\n"), "cat-file", "--follow-symlinks",
		"--batch-check=%(objecttype) %(objectsize) %(objectname)")
	var size int
	var id string
	if _, scanErr := fmt.Sscanf(string(out), "blob %d %s", &size, &id); err != nil || scanErr != nil {
		return nil, cmp.Or(err, fs.ErrNotExist)
	}
	if size > limit {
		return nil, fmt.Errorf("it is %w: the limit is %d MiB", disk.ErrTooLarge, limit>>20)
	}
	return r.Run(nil, "cat-file", "blob", id)
}

// Hash returns the ids that some files would get in a commit, after their filters.
func (r Repo) Hash(files []string) ([]string, error) {
	if len(files) == 0 {
		return nil, nil
	}
	quoting := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\r", `\r`)
	var names []byte
	for _, name := range files {
		names = fmt.Appendf(names, "\"%s\"\n", quoting.Replace(name))
	}

	out, err := r.Run(names, "hash-object", "--stdin-paths")
	ids := strings.Fields(string(out))
	if err == nil && len(ids) != len(files) {
		err = fmt.Errorf("git gave %d ids for %d files", len(ids), len(files))
	}
	return ids, err
}

// FilteredID returns the id that some content would get as a file of the work tree, after that file's filters.
func (r Repo) FilteredID(name string, content []byte) (string, error) {
	out, err := r.Run(content, "hash-object", "--stdin", "--path="+name)
	return strings.TrimSpace(string(out)), err
}

package manifest

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/harness/harness/internal/finding"
)

// Install pins a release of harness, for machines that have no gate binary when a session starts.
type Install struct {
	URL    ArchiveURL            `json:"url" doc:"Where the release's archive is. {os} and {arch} stand for the two halves of a platform."`
	SHA256 map[Platform]Checksum `json:"sha256" doc:"The SHA-256 hash of each platform's archive, as make dist prints it."`
}

func (i *Install) check(d *decoder) {
	if !d.sound(&i.SHA256, &i.URL) {
		return
	}

	if len(i.SHA256) == 0 {
		d.failAt(&i.SHA256, finding.InvalidValue, "sha256 is empty, so nothing could be checked",
			"give the hash of at least one platform, such as linux_amd64")
	}

	first := map[string]Platform{}
	for _, platform := range slices.Sorted(maps.Keys(i.SHA256)) {
		url := i.URL.For(platform)
		if other, isTaken := first[url]; isTaken && i.SHA256[other] != i.SHA256[platform] {
			d.failAt(&i.URL, finding.InvalidValue,
				fmt.Sprintf("%s and %s have one URL, and different hashes", other, platform), "put {os} and {arch} into it")
			return
		}
		first[url] = platform
	}
}

// Platform is a system and a processor, in Go's words.
type Platform string

func (Platform) values() []string {
	return []string{"darwin_amd64", "darwin_arm64", "linux_amd64", "linux_arm64", "windows_amd64", "windows_arm64"}
}

// ArchiveURL is the address of a .tar.gz that holds harness.
type ArchiveURL string

// For returns the address of a platform's archive.
func (u ArchiveURL) For(platform Platform) string {
	system, processor, _ := strings.Cut(string(platform), "_")
	return strings.NewReplacer("{os}", system, "{arch}", processor).Replace(string(u))
}

func (u *ArchiveURL) parse(text string) *fault {
	scheme, rest, _ := strings.Cut(text, "://")
	isUnprintable := func(r rune) bool { return unicode.IsSpace(r) || !unicode.IsPrint(r) }
	if (scheme != "https" && scheme != "http") || rest == "" || strings.ContainsFunc(text, isUnprintable) {
		return refuse(text, "is not an https or http URL", "write the address of the release's archive")
	}

	isFilledIn := !strings.ContainsAny(ArchiveURL(text).For("os_arch"), "{}")
	return accept(u, text, isFilledIn, "has braces that stand for nothing",
		"only {os} and {arch} are filled in; write the version out")
}

// Checksum is a SHA-256 hash in lower-case hexadecimal digits.
type Checksum string

func (c *Checksum) parse(text string) *fault {
	if hash, err := hex.DecodeString(text); err != nil || len(hash) != sha256.Size {
		return refuse(text, "is not a SHA-256 hash", "write its 64 digits, as sha256sum prints them")
	}
	*c = Checksum(strings.ToLower(text))
	return nil
}

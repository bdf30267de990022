package project

import (
	"cmp"
	"encoding/hex"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/harness/harness/internal/lib/git"
	"github.com/harness/harness/internal/store/state"
	"github.com/harness/harness/manifest"
)

// Fetch says when a base in another repository is fetched.
type Fetch int

const (
	// Pinned keeps to the commits in the snapshot, and fetches only what this machine lacks.
	Pinned Fetch = iota
	// Latest asks what each ref stands for now.
	Latest
	// Offline never fetches.
	Offline
)

const fetchPatience = 2 * time.Minute

// bases returns the reader of a manifest's bases, given that of its site's files.
func (s Site) bases(read Reader, fetch Fetch) manifest.BaseReader {
	commits := map[manifest.Base]string{}
	return func(base manifest.Base) ([]byte, string, error) {
		if base.Git == "" {
			content, err := read(string(base.Path))
			return content, "", err
		}
		// All files from one ref are read at one commit.
		ref, cache := manifest.Base{Git: base.Git, Ref: base.Ref}, s.cacheOf(base.Git)
		if commits[ref] == "" && fetch != Latest {
			snapshot, _ := read(s.Snapshot()) // without one, nothing is pinned
			commits[ref] = pinOf(snapshot, ref)
		}
		commit, err := cache.provide(base.Ref, commits[ref], fetch)
		if err != nil {
			return nil, "", err
		}
		commits[ref] = commit
		content, err := cache.Blob(commit+":"+string(base.Path), manifest.MaxSize)
		return content, commit, err
	}
}

func pinOf(snapshot []byte, ref manifest.Base) string {
	for _, pin := range gjson.GetBytes(snapshot, "policy.extends").Array() {
		commit := pin.Get("commit").Str
		_, err := hex.DecodeString(commit)
		if err == nil && len(commit) >= 40 &&
			pin.Get("git").Str == string(ref.Git) && pin.Get("ref").Str == string(ref.Ref) {
			return commit
		}
	}
	return ""
}

// cache is this machine's bare copy of a repository of bases.
type cache struct {
	git.Repo
	url    string
	folder state.Folder
}

func (s Site) cacheOf(remote manifest.Remote) cache {
	url := string(remote)
	if before, _, found := strings.Cut(url, ":"); (!found || strings.Contains(before, "/")) && !filepath.IsAbs(url) {
		url = filepath.Join(git.MainWorktree(s.Root), url)
	}
	folder := state.Home().Sub("bases").Sub(state.Key(url))
	// Other transports name a program to run.
	env := []string{"GIT_DIR=" + string(folder), "GIT_ALLOW_PROTOCOL=https:http:ssh:git:file"}
	return cache{git.Repo{Dir: string(folder), Env: env, Patience: fetchPatience, MadeByHarness: true}, url, folder}
}

// provide returns the pinned commit, or else that of the ref, once the cache holds it.
func (c cache) provide(ref manifest.Revision, pinned string, fetch Fetch) (string, error) {
	if pinned != "" && c.folder != "" && c.Commit(pinned) == pinned {
		return pinned, nil
	}
	if fetch == Offline {
		return "", errors.New("it has not been fetched yet")
	}
	unlock, err := c.folder.Lock("fetch", fetchPatience)
	if err != nil {
		return "", err
	}
	defer unlock()
	if _, err := c.Text("init", "--quiet", "--bare", "--template="); err != nil {
		return "", err
	}
	get := func(refspecs ...string) error {
		_, err := c.Text(append([]string{"-c", "maintenance.auto=false", "fetch", "--quiet", "--no-tags", "--", c.url},
			refspecs...)...)
		return err
	}
	wanted := "FETCH_HEAD"
	// Not every server hands out a commit by its id.
	if err = get(cmp.Or(pinned, string(ref), "HEAD")); err != nil && pinned != "" {
		wanted = pinned
		err = get("+refs/heads/*:refs/heads/*", "+refs/tags/*:refs/tags/*")
	}
	if err != nil {
		return "", err
	}
	commit := c.Commit(wanted)
	if commit == "" {
		return "", fmt.Errorf("the repository has no commit %s; `harness apply --update` takes the ref's latest",
			cmp.Or(pinned, string(ref)))
	}
	_, err = c.Text("update-ref", "refs/pins/"+commit, commit)
	return commit, err
}

package rules

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"github.com/harness/harness/internal/gate/effects"
	"github.com/harness/harness/internal/gate/engine"
	"github.com/harness/harness/internal/gate/mask"
	"github.com/harness/harness/internal/host/event"
	"github.com/harness/harness/internal/lib/disk"
	"github.com/harness/harness/internal/lib/fspath"
	"github.com/harness/harness/internal/repo/git"
)

// This file leaves a read of a tracked file alone, so that an agent can work on the fixtures of tests.

// shownFiles are the files and the folders whose text an output may hold.
type shownFiles struct {
	// Of tracked, only the tracked files are shown.
	all, tracked []fspath.Path
}

func shownBy(f *engine.Facts, files []effects.File) shownFiles {
	shown := shownFiles{tracked: f.Effects.WorktreesShownByGit()}
	for _, file := range files {
		// A tool may show the lines around its edit.
		if file.Reads() || (file.Writes() && f.Call.Action == event.Write) {
			shown.all = append(shown.all, file.Resolved())
		}
	}
	return shown
}

// spared returns those of some texts that a shown file holds which is tracked, and no shown source which isn't.
func (r *maskRule) spared(client *git.Client, shown shownFiles, texts []string) (map[string]bool, error) {
	spared, err := inTrackedFiles(client, slices.Concat(shown.all, shown.tracked), texts)
	for _, source := range r.sources {
		isShown := slices.ContainsFunc(shown.all, func(path fspath.Path) bool { return path.Holds(source) })
		if len(spared) == 0 || !isShown {
			continue
		}

		content, _ := disk.ReadText(source, mask.MaxSource) // one that can't be read isn't shown either
		inSource, sourceErr := inTrackedFiles(client, []fspath.Path{source}, texts)
		err = errors.Join(err, sourceErr)
		for _, m := range r.finder.In(content) {
			if !inSource[m.Value] {
				delete(spared, m.Value)
			}
		}
	}
	return spared, err
}

// inTrackedFiles returns those of some texts that a tracked file holds, at some paths or below them.
func inTrackedFiles(client *git.Client, paths []fspath.Path, texts []string) (map[string]bool, error) {
	const longestWait = 3 * time.Second
	byTop := map[fspath.Path][]string{}
	for _, path := range paths {
		if top, inGit := git.TopLevel(path); inGit && disk.Exists(path) {
			name, _ := top.NameOf(path)
			byTop[top] = append(byTop[top], name)
		}
	}

	held := map[string]bool{}
	var failure error
	client = client.Until(time.Now().Add(longestWait))
	for top, names := range byTop {
		found, err := client.At(top).Holding(names, texts)
		failure = cmp.Or(failure, err)
		for _, text := range found {
			held[text] = true
		}
	}
	return held, failure
}

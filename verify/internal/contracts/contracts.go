// Package contracts checks the files that repeat one thing: a token, a budget of lines, or a section.
package contracts

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"runtime"
	"slices"
	"sync"

	"github.com/harness/harness/install"
	"github.com/harness/harness/internal/finding"
	"github.com/harness/harness/internal/lib/disk"
	"github.com/harness/harness/internal/lib/glob"
	"github.com/harness/harness/internal/project"
	"github.com/harness/harness/manifest"
	"github.com/harness/harness/verify/internal/validate"
)

// Check returns where files break the manifest's contracts, and the sections
// that differ from their sources. Each file is read once.
func Check(site project.Site, m *manifest.Manifest) finding.List {
	tree := &project.Tree{Site: site}
	names, findings := contractFiles(tree, m)
	var tokens []string
	for _, c := range m.Contracts {
		tokens = append(tokens, c.Token)
	}

	files := scanAll(site, names, newTokenSet(tokens))
	holders := map[string][]string{}
	for name, file := range files {
		for token := range file.tokens {
			holders[token] = append(holders[token], name)
		}
	}

	for i := range m.Contracts {
		findings = append(findings, checkContract(tree, m, &m.Contracts[i], files, holders[m.Contracts[i].Token])...)
	}
	return append(findings, install.StaleSections(site, m)...).Sorted()
}

// contractFiles returns the files that any contract is about, and for each whether one names it.
func contractFiles(tree *project.Tree, m *manifest.Manifest) (names map[string]bool, findings finding.List) {
	names = map[string]bool{}
	searched := map[string]bool{}
	for _, c := range m.Contracts {
		for _, patterns := range [][]manifest.PathPattern{c.Files, c.Mirrors} {
			for i := range patterns {
				files := tree.Files(patterns[i])
				if len(files) == 0 {
					findings = append(findings,
						finding.MissingFile.At(manifest.Locate(m, &patterns[i]),
							fmt.Sprintf("contract %s: no file matches %s", c.Name, patterns[i]), "correct the pattern"))
				}
				for _, name := range files {
					names[name] = true
				}
			}
		}

		if key := fmt.Sprint(c.Within); c.Token != "" && !searched[key] {
			searched[key] = true
			for _, name := range tree.Names() {
				if _, known := names[name]; !known && isWithin(m, &c, name) {
					names[name] = false
				}
			}
		}
	}
	return names, findings
}

// isWithin leaves out harness's own files and the bases, which hold every token.
func isWithin(m *manifest.Manifest, c *manifest.Contract, name string) bool {
	return (len(c.Within) == 0 || glob.Match(c.Within, name, false)) && !project.IsOwn(name) &&
		!slices.ContainsFunc(m.Bases(), func(base manifest.Pin) bool { return base.Git == "" && string(base.Path) == name })
}

// scanned is what contracts need to know of one file.
type scanned struct {
	err   error
	lines int
	// tokens holds where each that it has first occurs.
	tokens map[string]finding.Place
}

func scanAll(site project.Site, names map[string]bool, set *tokenSet) map[string]*scanned {
	files, queue := map[string]*scanned{}, make(chan string, len(names))
	for name := range names {
		files[name] = &scanned{tokens: map[string]finding.Place{}}
		queue <- name
	}

	close(queue)
	var workers sync.WaitGroup
	for range runtime.NumCPU() {
		workers.Go(func() {
			for name := range queue {
				files[name].scan(site, name, names[name], set)
			}
		})
	}
	workers.Wait()
	return files
}

func (f *scanned) scan(site project.Site, name string, named bool, set *tokenSet) {
	// A link that no contract names is only another name for a file.
	if info, err := os.Lstat(site.Path(name)); !named && (err != nil || !info.Mode().IsRegular()) {
		return
	}

	content, err := site.ReadInside(name)
	text := []byte(disk.Decode(content))
	f.err = err
	if !named && bytes.IndexByte(text[:min(len(text), 8000)], 0) >= 0 {
		return
	}

	f.lines = bytes.Count(text, []byte{'\n'})
	if len(text) > 0 && text[len(text)-1] != '\n' {
		f.lines++
	}

	for token, offset := range set.find(text) {
		f.tokens[token] = validate.PlaceIn(name, text, offset)
	}
}

// checkContract returns the faults of one contract. holders are the files in which its token was found.
func checkContract(
	tree *project.Tree, m *manifest.Manifest, c *manifest.Contract, files map[string]*scanned, holders []string,
) (findings finding.List) {
	lead, own := fmt.Sprintf("contract %s: ", c.Name), tree.Files(c.Files...)
	listed := append(tree.Files(c.Mirrors...), own...)
	for _, name := range listed {
		file := files[name]
		switch _, has := file.tokens[c.Token]; {
		case errors.Is(file.err, fs.ErrNotExist):
			findings = append(findings,
				finding.MissingFile.In(name, lead+"there is no such file", "add it, or take it out of the contract"))
		case file.err != nil:
			findings = append(findings, project.Unreadable(name, file.err))
		case c.Token != "" && !has:
			findings = append(findings,
				finding.TokenMissing.In(name, fmt.Sprintf("%s%q is not in this file", lead, c.Token),
					"bring the file up to date, or take it out of the contract"))
		}

		if c.MaxLines > 0 && file.lines > c.MaxLines && slices.Contains(own, name) {
			findings = append(findings, finding.OverBudget.At(finding.Place{File: name, Line: c.MaxLines + 1, Column: 1},
				fmt.Sprintf("%sthe file has %d lines, and may have %d", lead, file.lines, c.MaxLines),
				"shorten it, or raise max_lines"))
		}
	}

	for _, name := range holders {
		if !slices.Contains(listed, name) && isWithin(m, c, name) {
			findings = append(findings, finding.TokenUnregistered.At(files[name].tokens[c.Token],
				fmt.Sprintf("%s%q is here, and the contract doesn't list this file", lead, c.Token),
				"add the file to the contract's files, or remove the copy"))
		}
	}
	return findings
}

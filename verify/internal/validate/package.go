package validate

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/harness/harness/internal/cmdline/hookline"
	"github.com/harness/harness/internal/cmdline/shell"
	"github.com/harness/harness/internal/finding"
	"github.com/harness/harness/internal/host/hosts"
	"github.com/harness/harness/internal/lib/disk"
	"github.com/harness/harness/internal/project"
	"github.com/harness/harness/internal/repo/git"
	"github.com/harness/harness/manifest"
)

// Package returns what is wrong with the files that the wiring depends on, and
// which of them wouldn't reach a clone.
func Package(site project.Site, m *manifest.Manifest) finding.List {
	return append(NamedFiles(site, m), commandScripts(site, m)...)
}

// NamedFiles is [Package] for the files that the manifest names by a key of their own.
func NamedFiles(site project.Site, m *manifest.Manifest) finding.List {
	var findings finding.List
	var needed, scripts []string
	check := func(name *manifest.Path, isScript bool) {
		findings = append(findings, checkNamedFile(site, m, name, isScript)...)
		needed = append(needed, string(*name))

		// A clone also needs the file that a link leads to.
		target, inside := site.Target(string(*name))
		if inside && target != string(*name) && site.Has(target) && !project.InGit(target) {
			needed = append(needed, target)
		}
	}

	for i := range m.Hooks {
		if hook := &m.Hooks[i]; hook.Script != "" {
			findings = append(findings, checkScript(site.Root, m, hook)...)
			scripts = append(scripts, string(hook.Script))
			check(&hook.Script, true)
		}
	}
	for i := range m.Sections {
		check(&m.Sections[i].From, false)
	}
	for i := range m.Package.Required {
		check(&m.Package.Required[i], false)
	}

	for _, base := range m.Bases() {
		if base.Git == "" {
			needed = append(needed, string(base.Path))
		}
	}
	return slices.Concat(findings, checkFloors(site, m), checkInGit(site, needed, scripts)).Sorted()
}

func checkNamedFile(site project.Site, m *manifest.Manifest, name *manifest.Path, isScript bool) finding.List {
	content, unread := readNamed(site, m, name)
	switch {
	case len(unread) > 0 && isScript && !site.Has(string(*name)):
		return nil // checkScript reports it
	case len(unread) > 0:
		return unread
	case isScript:
		return append(checkContent(string(*name), content), Shebang(string(*name), content)...)
	}
	return checkContent(string(*name), content)
}

// commandScripts warns of scripts that the hooks' shell lines start, and that a
// clone couldn't. One that git ignores is taken to be installed or built.
func commandScripts(site project.Site, m *manifest.Manifest) (findings finding.List) {
	for i, hook := range m.Hooks {
		reading := hookline.ReadHook(hook.Command, hook.HostOptions["args"])
		for _, script := range reading.Scripts {
			name, ok := script.InProject(hosts.RootVariables()...)
			_, isBrought := project.BaseFile(m, manifest.Path(name))
			if !ok || isBrought || reading.Guarded || site.Scope == project.User {
				continue
			}

			info, err := os.Stat(site.Path(name))
			switch place := manifest.Locate(m, &m.Hooks[i].Command); {
			case err != nil && len(Ignored(site, []string{name})) == 0:
				findings = append(findings,
					finding.MissingScript.At(place, "there is no file "+name,
						"add it, correct the path, or remove the hook").With(finding.Warning))
			case err == nil && script.Direct && info.Mode()&0o111 == 0:
				findings = append(findings,
					finding.NotExecutable.At(place, name+" has no run bit",
						"run chmod +x "+string(shell.Quote([]string{name}))).With(finding.Warning))
			}
		}
	}
	return findings
}

// Disabled returns the switches in the project's own files that turn hooks off for everyone.
func Disabled(site project.Site, m *manifest.Manifest) (findings finding.List) {
	for _, h := range hosts.Listed(m) {
		for _, f := range h.Obstacles(site.Root) {
			if f.Kind == finding.HooksDisabled && !filepath.IsAbs(f.File) && len(Ignored(site, []string{f.File})) == 0 {
				findings = append(findings, f)
			}
		}
	}
	return findings
}

// readNamed reads a file that the manifest names, or says where it does so in vain.
func readNamed(site project.Site, m *manifest.Manifest, name *manifest.Path) ([]byte, finding.List) {
	content, err := site.ReadNamed(m, *name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, finding.List{finding.MissingFile.At(manifest.Locate(m, name),
			fmt.Sprintf("there is no file %q", *name), "add it, or correct the path")}
	}
	if err != nil && !errors.Is(err, disk.ErrTooLarge) {
		return nil, finding.List{project.Unreadable(string(*name), err)}
	}
	if err != nil {
		// So large a file is a program, and has no text to check.
		content = []byte{0}
	}
	return content, nil
}

// Shebang returns what keeps the system from reading a script's #! line.
func Shebang(name string, content []byte) finding.List {
	text := disk.Decode(content)
	switch start := (finding.Place{File: name, Line: 1, Column: 1}); {
	case !strings.HasPrefix(text, "#!"):
	case disk.LineEnd(text) != "\n":
		return finding.List{finding.BrokenShebang.At(start,
			"the #! line ends in CRLF, so the system looks for an interpreter that isn't there",
			"save it with LF line ends, and give it eol=lf in .gitattributes")}
	case content[0] != '#':
		return finding.List{finding.BrokenShebang.At(start,
			"a byte order mark hides the #! line from the system", "save it as UTF-8 without one")}
	}
	return nil
}

func checkContent(name string, content []byte) finding.List {
	text := []byte(disk.Decode(content))
	switch {
	case len(bytes.TrimSpace(text)) == 0:
		return finding.List{finding.EmptyFile.In(name, "the file is empty", "restore it, as with git checkout")}
	case bytes.IndexByte(text, 0) >= 0:
		return nil
	}

	// Two question marks are an operator in several languages.
	if at := regexp.MustCompile(`\x{FFFD}|(?:^|[\s"'])(\?{3,})(?:$|[\s"',.:!])`).FindSubmatchIndex(text); at != nil {
		return finding.List{finding.MangledText.At(PlaceIn(name, text, max(at[0], at[2])),
			"characters were lost here, as when a file is saved in the wrong encoding",
			"restore the text, and save it as UTF-8")}
	}
	return nil
}

// PlaceIn returns the line and column of an offset in a file's text.
func PlaceIn(name string, text []byte, offset int) finding.Place {
	before := text[:offset]
	return finding.Place{
		File:   name,
		Line:   bytes.Count(before, []byte{'\n'}) + 1,
		Column: utf8.RuneCount(before[bytes.LastIndexByte(before, '\n')+1:]) + 1,
	}
}

func checkFloors(site project.Site, m *manifest.Manifest) (findings finding.List) {
	tree := &project.Tree{Site: site}
	for _, pattern := range slices.Sorted(maps.Keys(m.Package.AtLeast)) {
		files := slices.DeleteFunc(tree.Files(pattern), func(name string) bool { return !site.Has(name) })
		if least := m.Package.AtLeast[pattern]; len(files) < least {
			findings = append(findings, finding.TooFewFiles.At(manifest.Locate(m, &m.Package.AtLeast),
				fmt.Sprintf("%s matches %d, and must match at least %d", pattern, len(files), least),
				"restore the missing files, and see that git doesn't ignore them"))
		}
	}
	return findings
}

func checkInGit(site project.Site, names, scripts []string) (findings finding.List) {
	if site.Scope != project.Shared {
		return nil
	}
	repo := git.Repo{Dir: site.Dir()}
	findings = Ignored(site, names)
	unrunnable, _ := repo.Unrunnable(scripts) // without git, nothing is known of its index
	for _, name := range unrunnable {
		findings = append(findings,
			finding.NotExecutable.In(name, "git has the script without its run bit, so no clone can start it",
				"run git update-index --chmod=+x -- "+string(shell.Quote([]string{name}))))
	}
	return findings
}

// Ignored returns a finding for each of the files that git ignores.
func Ignored(site project.Site, names []string) (findings finding.List) {
	leftOut, _ := git.Repo{Dir: site.Dir()}.Ignored(names) // without git, no file is known to be ignored
	for _, name := range leftOut {
		findings = append(findings, finding.IgnoredFile.In(name, "git ignores this file, so no clone gets it",
			"take it out of .gitignore, or run git add --force -- "+string(shell.Quote([]string{name}))))
	}
	return findings
}

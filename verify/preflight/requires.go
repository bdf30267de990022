package preflight

import (
	"context"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/hashicorp/go-version"

	"github.com/harness/harness/internal/finding"
	"github.com/harness/harness/internal/lib/fspath"
	"github.com/harness/harness/internal/release"
	"github.com/harness/harness/manifest"
)

const askTimeout = 10 * time.Second

// Requires returns the manifest's requirements that this machine doesn't meet.
// It asks each program for its version, and never one from inside the project.
func Requires(root string, m *manifest.Manifest) finding.List {
	var findings finding.List
	for _, program := range slices.Sorted(maps.Keys(m.Requires)) {
		if fault := unmet(root, program, m.Requires[program]); fault != "" {
			findings = append(findings, finding.RequirementNotMet.At(manifest.Locate(m, &m.Requires),
				fmt.Sprintf("the project requires %s %s, but %s", program, m.Requires[program], fault),
				fmt.Sprintf("install %s %s", program, m.Requires[program])))
		}
	}
	return findings
}

func unmet(root string, program manifest.Program, constraint manifest.Constraint) string {
	answer := release.Version
	if program != "harness" {
		dirs := outsidePath(root)
		at := slices.IndexFunc(dirs, func(dir string) bool {
			path, err := exec.LookPath(fspath.Join(dir, string(program)))
			return err == nil && !fspath.Of(root).Holds(fspath.Resolve(path))
		})
		if at < 0 {
			return "it is not on PATH"
		}
		answer = askVersion(fspath.Join(dirs[at], string(program)), dirs)
	}

	allowed, err := version.NewConstraint(string(constraint))
	if err != nil {
		return err.Error()
	}

	number := regexp.MustCompile(`\d+(\.\d+)+|\b\d+\b\s*$`).FindString(strings.TrimSpace(answer))
	// A program that tells no version counts as 0, so that ">= 0" asks only for its presence.
	installed, err := version.NewVersion(number)
	switch {
	case err != nil && !allowed.Check(version.Must(version.NewVersion("0"))):
		return "its --version prints no version"
	case err == nil && !allowed.Check(installed):
		return "this machine has " + installed.Original()
	}
	return ""
}

// outsidePath returns the folders of PATH that a clone can't have filled.
func outsidePath(root string) []string {
	return slices.DeleteFunc(filepath.SplitList(os.Getenv("PATH")), func(dir string) bool {
		return fspath.Of(root).Holds(fspath.Resolve(dir)) || !fspath.IsAbs(dir)
	})
}

// askVersion runs a program outside the project, whose files could configure it.
func askVersion(path string, dirs []string) string {
	ctx, cancel := context.WithTimeout(context.Background(), askTimeout)
	defer cancel()
	question := "--version"
	if filepath.Base(path) == "go" {
		question = "version"
	}
	ask := exec.CommandContext(ctx, path, question)
	ask.Dir = "/"
	ask.WaitDelay = time.Second
	ask.Env = append(ask.Environ(), "PATH="+strings.Join(dirs, string(filepath.ListSeparator)))
	out, _ := ask.CombinedOutput() // some programs print their version and then fail
	return string(out)
}

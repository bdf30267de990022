package validate

import (
	"os"
	"strings"
	"testing"

	"github.com/harness/harness/internal/finding"
	"github.com/harness/harness/internal/project"
	"github.com/harness/harness/internal/scratch"
	"github.com/harness/harness/manifest"
)

func TestMain(m *testing.M) { os.Exit(scratch.Main(m)) }

func idsOf(findings finding.List) string {
	var ids []string
	for _, f := range findings {
		ids = append(ids, string(f.ID))
	}
	return strings.Join(ids, " ")
}

func TestSiteFindsRulesThatCannotWork(t *testing.T) {
	p := scratch.New(t)
	p.Sh("git init -q; touch plain.sh")
	for keys, want := range map[string]string{
		"gates: [{name: a, kind: paths, paths: [.env], except: [.env.example]}]": "",
		"gates: [{name: a, kind: paths, paths: [.env], except: [.env]}]":         "dead-rule",
		"gates: [{name: a, kind: git, branches: [refs/heads/main]}]":             "dead-rule",
		"gates: [{name: a, kind: tool, tools: [mcp__github]}]":                   "dead-rule",
		"gates: [{name: a, kind: git, agents: [all]}]":                           "undefined-agent",
		"gates: [{name: a, kind: git, agents: [Explore, some-plugins]}]":         "",
		"gates: [{name: a, kind: check, run: x, timeout: 1h}]":                   "timeout-too-long",
		"hooks: [{name: a, event: Stop, script: gone.sh}]":                       "missing-script",
		"hooks: [{name: a, event: Stop, script: plain.sh}]":                      "not-executable",
		"workflows: [{name: w, steps: [{name: a, subagent: nobody}]}]":           "undefined-agent",
		"hosts: [copilot]\ngates: [{name: a, kind: git, mode: warn}]":            "host-limit",
	} {
		p.Write(manifest.FileName, "version: 1\n"+keys)
		if _, findings := Site(project.Shared.At(p.Root), project.Offline); idsOf(findings) != want {
			t.Errorf("%s: got %v, want %q", keys, findings, want)
		}
	}
}

func TestAStepIsJudgedWithoutAPersonsGitConfiguration(t *testing.T) {
	p := scratch.New(t)
	p.Sh("git init -q; git config remote.origin.mirror true")
	for command, want := range map[string]string{"git push": "", "git push --mirror": "step-refused"} {
		p.Write(manifest.FileName, "version: 1\ngates: [{name: a, kind: git}]\nworkflows: [{name: w, steps: [{name: b, run: "+command+"}]}]")
		if _, findings := Site(project.Shared.At(p.Root), project.Offline); idsOf(findings) != want {
			t.Errorf("%s: got %v, want %q", command, findings, want)
		}
	}
}

func TestPackageReadsAScriptAsTheSystemDoes(t *testing.T) {
	m, err := manifest.Parse(manifest.FileName, []byte("version: 1\nhooks: [{name: a, event: Stop, script: a.sh}]"))
	if err != nil {
		t.Fatal(err)
	}

	p := scratch.New(t)
	for content, want := range map[string]string{
		"#!/bin/sh\necho é\r\n":  "",
		"#!/bin/sh\r\n":          "broken-shebang",
		"\uFEFF#!/bin/sh\n":      "broken-shebang",
		"#!/bin/sh\necho \xE9\n": "mangled-text",
		"\uFEFF \n":              "empty-file",
	} {
		p.Write("a.sh", content)
		p.Sh("chmod +x a.sh")
		if got := idsOf(Package(project.Shared.At(p.Root), m)); got != want {
			t.Errorf("%q: got %q, want %q", content, got, want)
		}
	}
}

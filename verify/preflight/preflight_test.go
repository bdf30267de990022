package preflight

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

func TestRequiresAsksOnlyProgramsOutsideTheProject(t *testing.T) {
	p, machine := scratch.New(t), scratch.New(t)
	p.Write("own", "#!/bin/sh\necho 9.0\n")
	machine.Write("tool", "#!/bin/sh\necho tool version 1.6.2\n")
	machine.Write("mute", "#!/bin/sh\n")
	p.Sh("chmod +x own '" + machine.Root + "'/*")
	t.Setenv("PATH", p.Root+":"+machine.Root)

	for requires, want := range map[string]string{
		`tool: ">= 1.6"`:  "",
		`tool: ">= 2"`:    "this machine has 1.6.2",
		`mute: ">= 0"`:    "",
		`mute: ">= 1"`:    "prints no version",
		`own: ">= 1"`:     "it is not on PATH",
		`harness: ">= 0"`: "",
	} {
		m, err := manifest.Parse(manifest.FileName, []byte("version: 1\nrequires: {"+requires+"}"))
		if err != nil {
			t.Fatal(err)
		}
		if got := Requires(p.Root, m).Error(); (got == "") != (want == "") || !strings.HasSuffix(got, want) {
			t.Errorf("%s: got %q, want %q", requires, got, want)
		}
	}
}

func TestLoadChecksTheEditedManifest(t *testing.T) {
	p := scratch.New(t)
	p.Write(manifest.FileName, "version: 1\nhooks: [{name: a, event: Stop, command: chime}]\n")
	load := func(event string) (project.Edit, finding.List, error) {
		return Load(project.Shared.At(p.Root), project.Offline,
			func(m *manifest.Manifest) ([]byte, error) { return m.Set("hooks.a.event", event) })
	}

	if edit, _, err := load("SessionEnd"); err != nil || edit.Manifest.Hooks[0].Event != "SessionEnd" {
		t.Errorf("a sound edit gives %q: %v", edit.After, err)
	}
	if _, _, err := load("Never"); err == nil || finding.From(err)[0].Kind != finding.UnknownEvent {
		t.Errorf("an unknown event gives %v", err)
	}
}

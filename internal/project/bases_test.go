package project_test

import (
	"testing"

	"github.com/harness/harness/internal/project"
	"github.com/harness/harness/internal/scratch"
	"github.com/harness/harness/manifest"
)

func TestAPinHoldsOnlyForItsRef(t *testing.T) {
	base, p := scratch.New(t), scratch.New(t)
	base.Sh(`git init -q -b main
		release() { echo "{version: 1, gates: [{name: $1, kind: git}]}" >harness.yaml; git add .; git commit -qm "$1"; }
		release old; git branch v1; release new; git branch v2`)
	site := project.Shared.At(p.Root)
	load := func(ref string) *manifest.Manifest {
		t.Helper()
		m, err := site.Parse([]byte("version: 1\nextends: [{git: '"+base.Root+"', ref: "+ref+"}]\n"), project.Pinned)
		if err != nil {
			t.Fatal(err)
		}
		return m
	}

	p.Write(site.Snapshot(), `{"version": 1, "policy": `+string(load("v1").Policy())+"}")
	base.Sh("git branch -f v1 v2")
	for ref, want := range map[string]manifest.Name{"v1": "old", "v2": "new"} {
		if got := load(ref).Gates[0].Common().Name; got != want {
			t.Errorf("with v1 pinned, ref %s gives the gate %s, want %s", ref, got, want)
		}
	}
}

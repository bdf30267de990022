package manifest_test

import (
	"fmt"

	"github.com/harness/harness/manifest"
)

func ExampleDiff() {
	load := func(text string) *manifest.Manifest {
		m, err := manifest.Parse(manifest.FileName, []byte(text))
		if err != nil {
			panic(err)
		}
		return m
	}
	before := load("version: 1\ngates: [{name: secrets, kind: paths, paths: [.env]}]")
	after := load("version: 1\ngates: [{name: secrets, kind: paths, paths: [.env, '*.pem'], mode: warn}]")
	for _, change := range manifest.Diff(before.Policy(), after.Policy()) {
		fmt.Println(change.Effect, change)
	}
	// Output:
	// loosens ~ gates.secrets.mode: block -> warn
	// tightens ~ gates.secrets.paths: [.env] -> [*.pem, .env]
}

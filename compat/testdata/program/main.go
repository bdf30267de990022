// Command program uses the Go names that the docs promise, on the project in its working directory.
package main

import (
	"fmt"
	"log"
	"os"

	"github.com/harness/harness/install"
	"github.com/harness/harness/manifest"
	"github.com/harness/harness/migrate"
	"github.com/harness/harness/templates"
	"github.com/harness/harness/verify"
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func main() {
	var scope install.Scope = install.Shared
	site := scope.At(must(os.Getwd()))
	fmt.Println(must(templates.StarterNamed("starter", site)).Hosts, templates.Recipes(site)[0].Name)

	text := []byte("version: 1\ngates: [{name: keep-work, kind: git}]\n")
	guarded := must(manifest.Load(manifest.FileName, text, nil))
	fmt.Println("adopts", must(migrate.Adopt(site, guarded)).Put[0].Name)

	bare := must(manifest.Parse(manifest.FileName, []byte("version: 1\n")))
	for _, change := range manifest.Diff(guarded.Policy(), bare.Policy()) {
		fmt.Println(change.Effect, change.Path)
	}

	if err := os.WriteFile(manifest.FileName, text, 0o644); err != nil {
		log.Fatal(err)
	}
	var findings verify.Findings
	_, findings = verify.Validate(site)
	fmt.Println("valid", len(findings) == 0)

	must(install.Apply(site, install.ApplyOptions{Harness: "harness"}))
	fmt.Println("healthy", !verify.Doctor(site, site.Root, site.Root).Has(verify.Error))
}

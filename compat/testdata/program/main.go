// Command program uses the public packages as they were in 0.1.0, on the project in its working directory.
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
	site := install.Site{Root: must(os.Getwd())}
	fmt.Println(install.CheckRoot(site), site.Manifest(), site.Snapshot(), site.Launcher(), site.Scope.Flag())
	fmt.Println(must(templates.StarterNamed("starter", site)).Hosts)

	text := append(templates.Blank([]manifest.Host{manifest.Claude}), "gates: [{name: keep-work, kind: git}]\n"...)
	must(install.Run(site, func() (*install.Plan, error) { return install.PlanEdit(site, nil, text) }))
	m := must(site.Load(0))
	fmt.Println(string(m.Policy()), templates.IsLauncher(templates.Launcher(m, "")))
	fmt.Println(manifest.Diff(nil, m.Policy()))
	fmt.Println(must(manifest.DecodeGate([]byte(`{"name": "a", "kind": "git"}`))).Common().Name)
	fmt.Println(must(manifest.DecodeWorkflow([]byte(`{"name": "w"}`))).Name)

	for _, seen := range must(install.Survey(site, m)).Sightings() {
		target := seen.Target
		hook := target.Hook(seen.Entry.Entry)
		fmt.Println(target.Name(), target.Title(), target.File(), target.Key(), target.Dir, target.Layout().Project)
		fmt.Println(seen.Place, seen.Entry.Event, seen.Entry.Matcher, seen.Entry.Command(), seen.Entry.IsGate())
		fmt.Println(string(target.Entry(hook).Handler), target.HookEntry(hook).Meaning() == seen.Entry.Meaning())
		fmt.Println(len(target.CheckHook(m, &hook)), len(target.Obstacles(site.Root)), len(target.Agents(site.Root)))
	}
	fmt.Println(must(migrate.Adopt(site, m)).Put[0].Name)

	findings := verify.Committed(site, m)
	for _, f := range findings.Only("error").Sorted() {
		fmt.Println(f.ID, f.Severity, f.File, f.Line, f.Column, f.Place, f.Message, f.Fix, f.Error())
	}
	plan := must(install.Run(site, func() (*install.Plan, error) {
		return install.PlanApply(site, m, install.Options{false, false})
	}))
	fmt.Println(plan.Changes[:2], len(plan.Files), plan.Findings.Has("error"))
	fmt.Println(len(verify.Check(site, m)), len(verify.Committed(site, m)), len(verify.Committable(site, m)))
	fmt.Println(len(verify.Contracts(site, m)), len(verify.Package(site, m)), len(verify.Requires(site.Root, m)))
	fmt.Println(verify.Installed(site, m)[0].ID, verify.Inert(site, site.Root, m)[0].ID, verify.NewerGate("9").ID)
	fmt.Println(verify.Doctor(site, site.Root, site.Root)[0].ID, len(install.StaleSections(site, m)))

	must(install.Run(site, func() (*install.Plan, error) { return install.PlanUndo(site) }))
	fmt.Println("done")
}

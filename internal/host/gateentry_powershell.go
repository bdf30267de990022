package host

import (
	"fmt"

	"github.com/harness/harness/internal/cmdline/powershell"
	"github.com/harness/harness/internal/host/event"
	"github.com/harness/harness/internal/lib/fspath"
	"github.com/harness/harness/internal/project"
	"github.com/harness/harness/manifest"
)

// This file is gateentry_sh.go for PowerShell 5.1 and later. Its lines have no apostrophe, since they may stand in sh's
// single quotes. They have no $HOME or $env:NAME either, since one host replaces every $NAME that is in its environment.

// PowerShellMark starts the launcher's part for PowerShell.
const PowerShellMark = "# PowerShell"

// powerShellHome spells the person's home within double quotes.
const powerShellHome = "$(gv HOME -Val)"

// powerShellLine spells a whole gate entry. It gives the launcher its arguments in $a.
func (t Target) powerShellLine(kind event.Kind, whenMissing manifest.WhenMissing) string {
	line := fmt.Sprintf(`$a="%s","%s"; `, t.Name(), t.EventName(kind))
	if variable := t.Runtime.RootVariable; variable != "" {
		line += fmt.Sprintf(`foreach($h in gc env:%s -ea 0){cd -Lit $h}; `, variable)
	}

	// The launcher never returns. That of an earlier release has no part for PowerShell, and counts as none.
	launcher := t.Site.Launcher()
	launch := func(first string) string {
		const run = `if("$(gc -Raw -Lit $h/%s -ea 0)" -match "(?s)%s.*"){%s; iex $Matches[0]}`
		return fmt.Sprintf(run, launcher, PowerShellMark, first)
	}

	switch t.Site.Scope {
	case project.User:
		line += fmt.Sprintf(`$h=%s; %s; `, t.powerShellRoot(), launch(`$a+="user",$h`))
	case project.Local:
		const findMain = `$h="."; if(!(Test-Path %s)){try{$h="$(git rev-parse --git-common-dir 2>$null)/.."}catch{}}; `
		line += fmt.Sprintf(findMain, launcher) + launch(`$a+="local",$h`) + "; "
	case project.Shared:
		const search = `for($h=(pwd).ProviderPath; $h; $h=if(!(Test-Path -Lit $h/.git)){Split-Path $h}){%s}; `
		line += fmt.Sprintf(search, launch("cd -Lit $h")) + t.powerShellWithoutLauncher(kind, whenMissing)
	}
	return line + "exit 0"
}

// powerShellRoot spells the root of the person's own site, so that it also holds on another of their machines.
func (t Target) powerShellRoot() string {
	if rest, isInHome := fspath.Home().Resolved().NameOf(t.Site.Dir()); isInHome {
		return `"` + powerShellHome + powershell.Quote("/" + rest)[1:]
	}
	return powershell.Quote(t.Site.Root)
}

// powerShellWithoutLauncher starts this machine's gate binary, or else the harness beside it.
func (t Target) powerShellWithoutLauncher(kind event.Kind, whenMissing manifest.WhenMissing) string {
	args, otherwise := t.withoutLauncher(kind, whenMissing)
	if otherwise != "" {
		otherwise = powershell.Quote(otherwise) + "; "
	}

	run := "& $h/harness/harness$g " + args
	if t.WindowsKey == "" {
		run = fmt.Sprintf(`if(${in\}){${in\}|%[1]s}else{%[1]s}`, run)
	}

	const start = `$h=@(gc env:XDG_DATA_HOME -ea 0; "` + powerShellHome + `/.local/share")[0]; ` +
		`foreach($g in "-gate",""){try{%s; if(!$LASTEXITCODE){exit}}catch{}}; `
	return fmt.Sprintf(start, run) + otherwise
}

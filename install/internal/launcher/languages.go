package launcher

import (
	_ "embed"
	"fmt"
	"strings"

	"github.com/harness/harness/internal/cmdline/powershell"
	"github.com/harness/harness/internal/cmdline/shell"
	"github.com/harness/harness/manifest"
)

// language is a launcher's scripts in one shell, and how that shell spells what goes into their blanks.
type language struct {
	gate, npm, download string
	// list spells plain words to loop over, and oneOf spells them as a choice.
	list, oneOf func(words []string) string
	// answer and pin each spell a branch.
	answer func(fallback) string
	pin    func(platform manifest.Platform, hash, url string) string
}

var (
	//go:embed gate.sh
	shGate string
	//go:embed npm.sh
	shNpm string
	//go:embed download.sh
	shDownload string

	//go:embed gate.ps1
	powerShellGate string
	//go:embed npm.ps1
	powerShellNpm string
	//go:embed download.ps1
	powerShellDownload string
)

// unames holds what uname -sm prints on each platform, as patterns of a shell's case.
var unames = map[manifest.Platform]string{
	"darwin_amd64":  "'Darwin x86_64'",
	"darwin_arm64":  "'Darwin arm64'",
	"linux_amd64":   "'Linux x86_64'",
	"linux_arm64":   "'Linux aarch64' | 'Linux arm64'",
	"windows_amd64": "*_NT-*[0-9][0-9][0-9]' x86_64'",
	"windows_arm64": "*_NT-*ARM64' '* | *_NT-*' aarch64'",
}

func sh() language {
	return language{
		gate: shGate, npm: shNpm, download: shDownload,
		list:  func(words []string) string { return strings.Join(words, " ") },
		oneOf: func(words []string) string { return strings.Join(words, " | ") },
		answer: func(f fallback) string {
			quoted := strings.ReplaceAll(string(shell.Quote([]string{f.output})), whyMark, `'"$harness_why"'`)
			return fmt.Sprintf("%s' %s') harness_answer=%s ;;", f.modes, f.event, quoted)
		},
		pin: func(platform manifest.Platform, hash, url string) string {
			return fmt.Sprintf("\t%s) harness_hash=%s harness_url=%s ;;", unames[platform], hash, shell.Quote([]string{url}))
		},
	}
}

func powerShell() language {
	array := func(words []string) string { return "'" + strings.Join(words, "', '") + "'" }
	return language{
		gate: powerShellGate, npm: powerShellNpm, download: powerShellDownload,
		list: array, oneOf: array,
		answer: func(f fallback) string {
			quoted := strings.ReplaceAll(powershell.Quote(f.output), whyMark, "${why}")
			return fmt.Sprintf("\t'%s %s' { %s; break }", f.modes, f.event, quoted)
		},
		pin: func(platform manifest.Platform, hash, url string) string {
			return fmt.Sprintf("\t\t%s { '%s', %s }", platform, hash, powershell.Quote(url))
		},
	}
}

package gate_test

import (
	"strings"
	"testing"

	"github.com/harness/harness/internal/scratch"
)

// judgedInPowerShell checks the rule that refuses each line, which is "" for none.
func judgedInPowerShell(t *testing.T, p scratch.Project, rules map[string]string) {
	t.Helper()
	for line, rule := range rules {
		if got := ruleOf(request(p, "PowerShell", object{"command": line}, nil)); got != rule {
			t.Errorf("%s: got rule %q, want %q", line, got, rule)
		}
	}
}

func TestACmdletTakesItsPathsFromAPipe(t *testing.T) {
	t.Parallel()
	judgedInPowerShell(t, withSecrets(t, ""), map[string]string{
		"'.env' | Remove-Item":                "secrets",
		"Get-ChildItem conf | Remove-Item":    "secrets",
		"Get-ChildItem conf | Get-Content":    "secrets",
		"Get-ChildItem api | Get-Content":     "",
		"'.env' | Get-Content -Path README":   "",
		"Get-ChildItem conf | Measure-Object": "",
	})
}

func TestNoParameterOfACmdletHidesAFile(t *testing.T) {
	t.Parallel()
	judgedInPowerShell(t, withSecrets(t, ""), map[string]string{
		"Remove-Item .env -WhatIf:$false":       "secrets",
		"Remove-Item .env -WhatIf:$maybe":       "secrets",
		"Get-Content -Path:.env":                "secrets",
		"Get-Content -Path: .env":               "secrets",
		"Get-Content -Path:README,.env":         "secrets",
		"$f = '.env'; Get-Content -Path:$f":     "secrets",
		"$n = 'a'; Set-Content conf/$n-b.pem x": "secrets",
		"Get-Content .env -w":                   "secrets",
		"rm -v .env":                            "secrets",
		"rm --recursive --force conf":           "secrets",
		"Remove-Item -Recurse:$all conf":        "secrets",
		"Remove-Item -Confirm:$false .env":      "secrets",
		"rm -rfv conf":                          "secrets",
		"rm -Path .env -f":                      "secrets",
		"gci -Path conf -File | Get-Content":    "secrets",
		"gci conf -File -Recurse | Get-Content": "secrets",
		"gci -Name conf | Remove-Item":          "secrets",

		"Remove-Item .env -WhatIf":          "",
		"Remove-Item .env -WhatIf:$True":    "",
		"Set-Content notes.md -v .env":      "",
		"gci -Path api -File | Get-Content": "",
	})
}

func TestPowerShellTakesOptionsWithASlash(t *testing.T) {
	t.Parallel()
	judged(t, withSecrets(t, ""), "secrets",
		[]string{"powershell /c 'gc .env'", "pwsh /NoProfile /Command 'gc .env'"},
		[]string{"pwsh /opt/c 'gc README'"})
}

func TestARefusalNamesTheCmdlet(t *testing.T) {
	t.Parallel()
	reason := refusal(withSecrets(t, ""), "", "pwsh -c 'Add-Content .env x'")
	if !strings.Contains(reason, "`Add-Content` would") || strings.Contains(reason, "tee") {
		t.Errorf("got %q", reason)
	}
}

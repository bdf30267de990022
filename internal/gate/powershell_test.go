package gate_test

import (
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

package ui

import (
	"regexp"
	"strings"
	"testing"

	"github.com/harness/harness/internal/finding"
	"github.com/harness/harness/internal/scratch"
)

func TestEveryFindingHasAMeaning(t *testing.T) {
	module := scratch.In(t, scratch.Module())
	ids := regexp.MustCompile(`ID = "(.+)"`).FindAllStringSubmatch(module.Read("internal/finding/id.go"), -1)
	if len(ids) != len(meanings) {
		t.Errorf("there are %d ids and %d meanings", len(ids), len(meanings))
	}
	for _, id := range ids {
		if meanings[finding.ID(id[1])] == "" || !strings.Contains(module.Read("docs/findings.md"), "`"+id[1]+"`") {
			t.Errorf("%s is missing from meanings or from docs/findings.md", id[1])
		}
	}
}

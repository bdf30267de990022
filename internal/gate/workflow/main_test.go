package workflow_test

import (
	"os"
	"strings"
	"testing"

	"github.com/harness/harness/internal/gate/policy"
	"github.com/harness/harness/internal/gate/workflow"
	"github.com/harness/harness/internal/scratch"
	"github.com/harness/harness/manifest"
)

func TestMain(m *testing.M) { os.Exit(scratch.Main(m)) }

// workflows builds a set from the items of a manifest's list of workflows. No other test code builds one.
func workflows(t *testing.T, items ...string) workflow.Set {
	t.Helper()
	m, err := manifest.Parse(manifest.FileName, []byte("version: 1\nworkflows: ["+strings.Join(items, ", ")+"]"))
	if err != nil {
		t.Fatal(err)
	}
	return workflow.Of(policy.Of(m))
}

// ship returns a workflow of that name with some steps.
func ship(t *testing.T, steps ...string) *workflow.Workflow {
	t.Helper()
	return workflows(t, "{name: ship, steps: ["+strings.Join(steps, ", ")+"]}")[0]
}

// step returns a workflow's only step, which has the keys given.
func step(t *testing.T, keys string) *workflow.Step {
	t.Helper()
	return ship(t, "{name: step, "+keys+"}").Steps[0]
}

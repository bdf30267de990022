package migrate_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/harness/harness/internal/host"
	"github.com/harness/harness/internal/host/hosts"
	"github.com/harness/harness/internal/scratch"
)

func TestMain(m *testing.M) { os.Exit(scratch.Main(m, scratch.Harness)) }

func TestAdoptThenApplyChangesNoPublicFile(t *testing.T) {
	for _, h := range hosts.All() {
		files, _ := filepath.Glob(filepath.Join(scratch.Shared(t, "settings-files"), string(h.Name()), "*.json"))
		for _, file := range files {
			t.Run(string(h.Name())+"/"+filepath.Base(file), func(t *testing.T) {
				t.Parallel()
				p, name, original := scratch.New(t), h.Layout().Project, scratch.In(t, filepath.Dir(file)).Read(filepath.Base(file))
				p.Write(name, original)
				doc, _ := h.Load(name, []byte(original))
				out, status := p.Try("harness adopt --json")
				if doc == nil && status == 2 {
					return
				}
				// A hook that stands where the host doesn't look is named too.
				handlers := strings.Count(out, "doesn't look for one")
				for _, event := range host.Events(doc) {
					handlers += len(h.Scan(doc, event))
				}
				if seen := gjson.Get(out, "changes.#").Int() + gjson.Get(out, "findings.#").Int(); status != 0 || int(seen) != handlers {
					t.Fatalf("%d hooks, but status %d and:\n%s", handlers, status, out)
				}
				for _, script := range []string{"harness apply", "harness apply --check", "harness uninstall"} {
					if p.Sh(script); p.Read(name) != original {
						t.Fatalf("%s changed the file", script)
					}
				}
			})
		}
	}
}

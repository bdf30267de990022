package gate

import (
	"fmt"
	"slices"

	"github.com/harness/harness/internal/gate/effects/access"
	"github.com/harness/harness/internal/host/event"
	"github.com/harness/harness/manifest"
)

type pathsGate struct {
	beforeTool
	*manifest.PathsGate
}

func (g pathsGate) judge(c *call) (*objection, error) {
	accesses, err := c.accesses()
	for _, a := range accesses {
		use := manifest.Write
		if a.Kind&access.Write == 0 || !slices.Contains(g.Access, use) {
			use = manifest.Read
		}
		if !slices.Contains(g.Access, use) || use == manifest.Read && a.Kind == access.Write {
			continue
		}
		if name, ok := (fileSet{g.Paths, g.Except}).reachedBy(c, a); ok {
			// The line may hold the secret that it was going to write, so the journal doesn't get it.
			c.detail[event.Rule(g.Name)] = fmt.Sprintf("%s %s, by %s", use, name, c.actor(a))
			return &objection{
				what:    fmt.Sprintf("%s would %s %s, which is closed to agents.", c.actor(a), use, quoted(name)),
				instead: narrowing(a, name) + "Go on without that file, or ask the user to do this part.",
			}, nil
		}
	}
	return nil, err
}

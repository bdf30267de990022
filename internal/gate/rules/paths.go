package rules

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/harness/harness/internal/gate/effects"
	"github.com/harness/harness/internal/gate/engine"
	"github.com/harness/harness/internal/lib/phrase"
	"github.com/harness/harness/manifest"
)

func init() {
	register(func(g *manifest.PathsGate) engine.Rule { return pathsRule{g} })
}

// pathsRule objects to reading or writing the files that it guards.
type pathsRule struct{ *manifest.PathsGate }

func (r pathsRule) Judge(f *engine.Facts) (*engine.Objection, error) {
	files, err := f.Effects.Files()
	guarded := effects.FileSet{Paths: r.Paths, Except: r.Except}
	for _, file := range files {
		use, refused := r.refusedUse(file)
		if !refused {
			continue
		}
		if use == manifest.Read && file.ReachesPoints() {
			return &engine.Objection{
				What:    file.Actor() + " would read harness's recovery points, which hold copies of guarded files.",
				Instead: ifRefused(r.Mode, "Leave that folder out. `harness restore` lists the points."),
			}, nil
		}
		if name, ok := file.Reaches(guarded); ok {
			return &engine.Objection{
				What: fmt.Sprintf("%s would %s %s, which %s.", file.Actor(), use, phrase.Quoted(name), r.terms()),
				Instead: ifRefused(r.Mode, cmp.Or(file.NarrowingAdvice(guarded, name), "Go on without that file. ")+
					"If you need it, ask the user to do this part."),
				// The line may hold the secret that it was going to write, so the journal doesn't get it.
				Detail: fmt.Sprintf("%s %s, by %s", use, name, file.Actor()),
			}, nil
		}
	}
	return nil, err
}

func (r pathsRule) unreadable() (effects.FileSet, bool) {
	return effects.FileSet{Paths: r.Paths, Except: r.Except}, slices.Contains(r.Access, manifest.Read)
}

// terms says what holds for the gate's files.
func (r pathsRule) terms() string {
	stopped := "is closed to agents"
	if len(r.Access) == 1 {
		stopped = fmt.Sprintf("agents may not %s on their own", r.Access[0])
	} else if r.Mode == manifest.Ask {
		stopped = "agents may not use on their own"
	}
	return byMode(r.Mode, stopped, "this project guards")
}

// refusedUse returns what is done with a file that the gate would refuse for one of its own.
func (r pathsRule) refusedUse(file effects.File) (manifest.Access, bool) {
	if file.Writes() && slices.Contains(r.Access, manifest.Write) {
		return manifest.Write, true
	}
	return manifest.Read, file.Reads() && slices.Contains(r.Access, manifest.Read)
}

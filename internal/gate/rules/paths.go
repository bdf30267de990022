package rules

import (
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
	for _, file := range files {
		use, refused := r.refusedUse(file)
		if !refused {
			continue
		}
		if name, ok := file.Reaches(effects.FileSet{Paths: r.Paths, Except: r.Except}); ok {
			return &engine.Objection{
				What:    fmt.Sprintf("%s would %s %s, which is closed to agents.", file.Actor(), use, phrase.Quoted(name)),
				Instead: file.NarrowingAdvice(name) + "Go on without that file, or ask the user to do this part.",
				// The line may hold the secret that it was going to write, so the journal doesn't get it.
				Detail: fmt.Sprintf("%s %s, by %s", use, name, file.Actor()),
			}, nil
		}
	}
	return nil, err
}

// refusedUse returns what is done with a file that the gate would refuse for one of its own.
func (r pathsRule) refusedUse(file effects.File) (manifest.Access, bool) {
	if file.Writes() && slices.Contains(r.Access, manifest.Write) {
		return manifest.Write, true
	}
	return manifest.Read, file.Reads() && slices.Contains(r.Access, manifest.Read)
}

package rules

import (
	"cmp"
	"errors"
	"os"
	"slices"
	"time"

	"github.com/harness/harness/internal/gate/effects"
	"github.com/harness/harness/internal/gate/engine"
	"github.com/harness/harness/internal/gate/mask"
	"github.com/harness/harness/internal/host/event"
	"github.com/harness/harness/internal/lib/disk"
	"github.com/harness/harness/internal/lib/fspath"
	"github.com/harness/harness/internal/repo/git"
	"github.com/harness/harness/manifest"
)

func init() {
	register(func(g *manifest.MaskGate) *engine.Rule {
		r := &maskRule{MaskGate: g}
		told := []event.Kind{event.Prompt, event.AfterTool, event.ToolFailed, event.Stop}
		return &engine.Rule{Judge: r.judge, Observe: r.observe, Traits: engine.Traits{
			Judges:   append([]event.Kind{event.BeforeTool}, told...),
			Observes: told,
			// No slow gate may use up its time.
			Order:     engine.First,
			Duty:      maskDuty,
			Hide:      r.hideInMessage,
			BlindSpot: engine.BlindSpot{Needs: "the results of the calls, to see what it would have hidden"},
		}}
	})
}

// maskRule hides the secrets in a call's output, tells the user of those that it can't hide, and objects to writing its
// placeholder into a file.
type maskRule struct {
	*manifest.MaskGate
	// finder is nil until [maskRule.prepare] has made it.
	finder *mask.Finder
	// hidden are the secrets that this event keeps from the model, and exposed those that have reached it.
	hidden  []mask.Name
	exposed []leak
}

func maskDuty(at event.Kind) string {
	if at == event.BeforeTool {
		return "fully judge this call"
	}
	return "fully check what the model gets for secrets"
}

func (r *maskRule) judge(f *engine.Facts) (*engine.Objection, error) {
	switch f.Kind {
	case event.BeforeTool:
		return judgeWriteOfPlaceholder(f)
	case event.Prompt:
		// A host may write the end of its transcript only after the turn has ended.
		return nil, errors.Join(r.checkTranscript(f), r.checkPrompt(f))
	case event.Stop:
		return nil, r.checkTranscript(f)
	default:
		return nil, r.maskOutput(f)
	}
}

// prepare learns the values of the environment and of the gate's files. With an error, it knows the others.
func (r *maskRule) prepare(f *engine.Facts) error {
	if r.finder != nil {
		return nil
	}
	r.finder = new(mask.Finder)

	var paths []fspath.Path
	for _, root := range slices.Compact([]fspath.Path{f.Repository.Root, f.Repository.RootAt(f.Dir)}) {
		paths = append(paths, r.sourcesAt(f, root).Files(fspath.Resolve(f.Dir), f.Time)...)
	}

	err := r.finder.LearnFiles(paths)
	r.finder.LearnEnvironment(os.Environ())
	return err
}

func (r *maskRule) sourcesAt(f *engine.Facts, root fspath.Path) mask.Sources {
	sources := mask.Sources{From: r.From, Except: r.Except, Root: root}
	if f.Mode == effects.Live {
		sources.Memory = f.Project()
	}
	return sources
}

func (r *maskRule) maskOutput(f *engine.Facts) error {
	output := f.Output()
	texts := output.Texts()
	if len(texts) == 0 {
		return nil
	}

	files, _ := f.Effects.Files() // what can't be read of a line names no source, and spares nothing
	err := errors.Join(r.prepare(f), r.learnFromCall(f, files, texts))
	texts, names, hideErr := r.hide(f, f.Effects.Shown(files), texts)
	switch {
	case len(names) == 0:
	case output.IsFinal && f.Kind == event.ToolFailed:
		r.exposed = append(r.exposed, leak{names, inFailure})
	case output.IsFinal || r.Mode == manifest.Audit:
		r.exposed = append(r.exposed, leak{names, inOutput})
	default:
		f.ReplaceOutput(output.WithTexts(texts))
		r.hidden = names
	}

	for _, name := range r.hidden {
		f.Hidden(event.Rule(r.Name), string(name))
	}
	return errors.Join(err, hideErr)
}

// learnFromCall takes in what only the call shows: a source that is new or gone again, and an environment other than
// the gate's own, such as a container's.
func (r *maskRule) learnFromCall(f *engine.Facts, files []effects.File, texts []string) error {
	sources := r.sourcesAt(f, f.Repository.RootAt(f.Dir))
	printsVariables := f.Effects.ListsEnvironment()

	var paths []fspath.Path
	for _, file := range files {
		if file.Reads() && file.Path.Known() && sources.Has(file.Entry()) {
			paths = append(paths, file.Resolved())
			printsVariables = printsVariables || (file.Shows() && !disk.Exists(file.Resolved()))
		}
	}

	for _, text := range texts {
		if printsVariables && len(text) <= mask.MaxSource {
			r.finder.LearnAssignments(text)
		}
	}
	return r.finder.LearnFiles(paths)
}

// hide returns some texts without their secrets, and the names of those. It spares what a tracked file holds, at the
// paths that are shown or below them. With an error, it may have spared less.
func (r *maskRule) hide(f *engine.Facts, shown []fspath.Path, texts []string) ([]string, []mask.Name, error) {
	matches := make([][]mask.Match, len(texts))
	var spellings []string
	for i, text := range texts {
		matches[i] = r.finder.In(text)
		for _, m := range matches[i] {
			spellings = append(spellings, m.Value, text[m.Start:m.End])
		}
	}
	if len(spellings) == 0 {
		return texts, nil, nil
	}

	isTracked, err := inTrackedFiles(f.Repository.Git, shown, spellings)
	var names []mask.Name
	for i, text := range texts {
		isSpared := func(m mask.Match) bool { return isTracked[m.Value] || isTracked[text[m.Start:m.End]] }
		var hidden []mask.Name
		texts[i], hidden = mask.Hide(text, slices.DeleteFunc(matches[i], isSpared))
		names = append(names, hidden...)
	}

	slices.Sort(names)
	return texts, slices.Compact(names), err
}

// inTrackedFiles returns those of some texts that a tracked file holds, at some paths or below them.
func inTrackedFiles(client *git.Client, paths []fspath.Path, texts []string) (map[string]bool, error) {
	const longestWait = 3 * time.Second
	byTop := map[fspath.Path][]string{}
	for _, path := range paths {
		if top, inGit := git.TopLevel(path); inGit && disk.Exists(path) {
			name, _ := top.NameOf(path)
			byTop[top] = append(byTop[top], name)
		}
	}

	held := map[string]bool{}
	var failure error
	client = client.Until(time.Now().Add(longestWait))
	for top, names := range byTop {
		found, err := client.At(top).Holding(names, texts)
		failure = cmp.Or(failure, err)
		for _, text := range found {
			held[text] = true
		}
	}
	return held, failure
}

const placeholderAdvice = "harness has put a placeholder where this result had a secret.\n" +
	"The file or the variable still has its real value, so refer to that by its name. Never write the placeholder into a file."

func (r *maskRule) observe(f *engine.Facts, outcome *engine.Outcome) error {
	var err error
	if len(r.hidden) > 0 && f.IsNewsToAgent(placeholderAdvice) {
		err = outcome.TellAgent(placeholderAdvice)
	}
	for _, e := range r.exposed {
		err = errors.Join(err, r.tell(f, outcome, e))
	}
	return err
}

// hideInMessage is [engine.Traits.Hide].
func (r *maskRule) hideInMessage(f *engine.Facts, text string) string {
	if r.Mode == manifest.Audit || f.Mode.IsHypothetical() {
		return text
	}

	_ = r.prepare(f) // the next call's output has the same failure told
	hidden, _ := mask.Hide(text, r.finder.In(text))
	return hidden
}

package engine

import (
	"cmp"
	"strings"

	"github.com/harness/harness/internal/cmdline/shell"
	"github.com/harness/harness/internal/gate/effects"
	"github.com/harness/harness/internal/host/event"
	"github.com/harness/harness/internal/lib/phrase"
	"github.com/harness/harness/internal/lib/secret"
	"github.com/harness/harness/manifest"
)

// Objection is what a rule has against an event.
type Objection struct {
	// What is a sentence that starts in lower case, and Instead is the way forward, in whole sentences.
	What, Instead string
	// Generic is advice that would fit any call, such as to go on without it. Only a refusal gives it, after Instead, and
	// the gate's hint takes its place.
	Generic string
	// IsReport says that What is news each time, such as a command's output. As advice it is then told whole, and as often
	// as it comes up.
	IsReport bool
	// Part names one of the rule's [Traits.Parts].
	Part string
	// AtMost, if set, is the strictest verdict that it calls for.
	AtMost event.Verdict
	// About is the command that the journal names in place of the whole call. Without one, Detail may say what to name.
	About  *shell.Command
	Detail string
	// Named are the words of the rule's pattern, which the journal keeps of About.
	Named []string
	// Place says where the line of a file is that the rule found.
	Place string
	// Skipped, if set, says why the rule left the event unjudged. That is no objection, and no failure.
	Skipped string
}

// judgeOnBranches asks a gate's rule about the parts of an event that are for the gate's branches.
func judgeOnBranches(g Gate, f *Facts) (*Objection, error) {
	if len(g.Branches) == 0 {
		return g.Rule.Judge(f)
	}

	// What can't be read may be for any branch, and the rule says whether that keeps it from judging.
	branch, branchErr := f.Effects.BranchAmong(g.Branches)
	_, lineErr := f.Effects.Commands()
	if branch == "" && cmp.Or(branchErr, lineErr) == nil && len(f.Effects.Line().Unread) == 0 {
		return &Objection{Skipped: "is for other branches"}, nil
	}

	narrowed := *f
	narrowed.Effects = f.Effects.OnBranches(g.Branches)
	objection, err := g.Rule.Judge(&narrowed)
	err = cmp.Or(err, branchErr)
	if objection == nil || branch == "" {
		return nil, err
	}
	if objection.Skipped != "" || f.Kind != event.BeforeTool {
		return objection, err
	}

	if objection.About != nil {
		own, ownErr := f.Effects.Branches(objection.About)
		branch, err = cmp.Or(effects.MatchBranch(g.Branches, own), branch), cmp.Or(err, ownErr)
	}
	objection.nameBranch(branch)
	if f.Effects.Git().MayMissSwitch() {
		objection.Instead = sentences(objection.Instead, "A switch of branch may fail, so join what follows it with &&.")
	}
	return objection, err
}

// nameBranch says that an objection holds for a branch, and makes another branch the way forward.
func (o *Objection) nameBranch(branch shell.Word) {
	if !branch.Known() {
		o.What = sentences(o.What, "It may be for a guarded branch, which can't be told beforehand.")
		o.Instead = sentences(o.Instead, "Write the branch and the folder out in plain words.")
		o.Generic = ""
		return
	}
	o.What = sentences(o.What, "That holds for branch "+phrase.Quoted(branch.String())+".")
	o.Generic = "Use another branch, as with `git switch -c NAME`, or ask the user to do this."
}

// verdictOf returns the verdict that an objection gets in a mode.
func verdictOf(mode manifest.Mode) event.Verdict {
	switch mode {
	case manifest.Audit:
		return event.Audit
	case manifest.Advise:
		return event.Advise
	case manifest.Warn:
		return event.Warn
	case manifest.Ask:
		return event.Ask
	default:
		return event.Block
	}
}

// decisionOn gives an objection the verdict of its gate's mode, and the gate's hint.
func decisionOn(g Gate, objection *Objection, host event.Abilities) event.Decision {
	rule := event.Rule(g.Name).Part(objection.Part)
	verdict := verdictOf(g.Mode).AtMost(objection.AtMost)
	hint := strings.TrimSpace(g.Hint)
	instead := sentences(hint, objection.Instead)
	switch {
	case verdict == event.Advise && hint != "" && !objection.IsReport:
		return rule.Decide(verdict, hint, "")
	case verdict == event.Block && hint == "":
		instead = sentences(instead, objection.Generic)
	case verdict == event.Ask && host.CannotAsk:
		verdict = event.Block
		instead = sentences(instead, "It needs the user's yes, which this host can't ask for, so leave it to them.")
	}
	return rule.Decide(verdict, secret.Masked(objection.What, secret.Redacted), instead)
}

// sentences joins texts, of which some may be empty, with a space or with the line break that they end in.
func sentences(texts ...string) string {
	var joined string
	for _, text := range texts {
		if joined != "" && text != "" && !strings.HasSuffix(joined, "\n") {
			joined += " "
		}
		joined += text
	}
	return joined
}

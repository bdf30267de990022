package ui

import (
	"github.com/harness/harness/internal/cli/app"
	"github.com/harness/harness/internal/cli/options"
	"github.com/harness/harness/manifest"
)

// History prints the result of diff --since, with what loosens first.
func History(p Printer, h app.History) {
	markdown, since := p.format == options.Markdown, h.Since
	if markdown {
		since = code(since)
	}
	if len(h.Changes) == 0 {
		p.say("The policy has not changed since %s.", since)
		return
	}

	if markdown {
		p.say("### Policy changes since %s", since)
		p.say("")
	}

	colors := map[manifest.Effect]style{manifest.Loosens: red, manifest.Tightens: green, manifest.Neutral: faint}
	for _, effect := range []manifest.Effect{manifest.Loosens, manifest.Tightens, manifest.Neutral} {
		for _, c := range h.Changes {
			switch {
			case c.Effect != effect:
			case markdown:
				p.say("- **%s** %s", effect, code(c.String()))
			default:
				p.line(colors[effect].of("%-9s", effect), span{plain, c.String()})
			}
		}
	}
}

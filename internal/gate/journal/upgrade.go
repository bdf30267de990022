package journal

import (
	"regexp"
	"strings"
	"sync"

	"github.com/harness/harness/internal/gate/recorded"
	"github.com/harness/harness/internal/host/event"
)

// line is a record as it is stored.
type line struct {
	Record
	// Understood says that the record has only the words that harness understands. Before 0.3, a record had any word
	// that didn't look like a credential, and a line of a file that a gate had found.
	Understood bool `json:"understood,omitempty"`
}

// oldForms match the details of 0.1 and 0.2 that are no command.
var oldForms = sync.OnceValue(func() (forms struct{ excerpt, fileUse, quotedWords *regexp.Regexp }) {
	forms.excerpt = regexp.MustCompile(`^([^'"\x60]+?:\d+|\S+): `)
	forms.fileUse = regexp.MustCompile(`^(?:read|write|edit|create|change|delete|stage) [^'"]+, by (?:\S+|a redirect)$`)
	forms.quotedWords = regexp.MustCompile("(adds|has) `.*")
	return forms
})

// upgraded returns an older record as this release would have stored it.
func (r Record) upgraded(recorder recorded.Recorder) Record {
	forms := oldForms()
	switch r.Kind {
	case Loss:
		if lost, call, hasCall := strings.Cut(r.Detail, ", by "); hasCall {
			r.Detail = lost + ", by " + recorder.Upgrade(call)
		}
	case Uncounted, Fault:
		r.Detail = forms.quotedWords.ReplaceAllString(r.Detail, "$1 …")
	case Decision:
		// A record without a host is from before there was a Place.
		if found := forms.excerpt.FindStringSubmatch(r.Detail); found != nil && r.Host == "" {
			r.Place = found[1]
		}
		if r.Place != "" {
			r.Detail = r.Place
		} else if r.Event == event.BeforeTool && !forms.fileUse.MatchString(r.Detail) {
			r.Detail = recorder.Upgrade(r.Detail)
		}
	default:
	}
	return r
}

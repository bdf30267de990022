package event_test

import (
	"testing"

	"github.com/harness/harness/internal/host/event"
)

func TestVerdictsAreOrdered(t *testing.T) {
	mildestFirst := []event.Verdict{event.Allow, event.Audit, event.Advise, event.Warn, event.Ask, event.Block}
	decide := func(verdict event.Verdict) event.Decision { return event.Rule("r").Decide(verdict, "", "") }

	for i, a := range mildestFirst {
		for j, b := range mildestFirst {
			if got := decide(a).Stricter(decide(b)); got != (i > j) {
				t.Errorf("%s is stricter than %s: %t", a, b, got)
			}
			if got := a.AtMost(b); got != mildestFirst[min(i, j)] {
				t.Errorf("%s, at most %s, is %s", a, b, got)
			}
		}
		if got := a.AtMost(""); got != a {
			t.Errorf("%s without a limit is %s", a, got)
		}
	}
}

func TestARuleHasItsParts(t *testing.T) {
	const crew event.Rule = "crew"
	for other, want := range map[event.Rule]bool{crew: true, crew.Part("max-total"): true, "crews": false, "": false} {
		if got := crew.Has(other); got != want {
			t.Errorf("%q: got %t", other, got)
		}
	}
}

func TestReason(t *testing.T) {
	for _, c := range []struct {
		verdict             event.Verdict
		what, instead, want string
	}{
		{event.Block, "No.", "Ask.", "harness refused this (rule=r): No.\nAsk."},
		{event.Ask, "Sure?", "", "harness asks (rule=r): Sure?"},
		{event.Warn, "Output:\n", "Fix it.", "harness warning (rule=r): Output:\nFix it."},
	} {
		got := event.Rule("r").Decide(c.verdict, c.what, c.instead).Reason()
		if got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
		if event.IsRefusal(got) != (c.verdict == event.Block) {
			t.Errorf("IsRefusal is wrong about %q", got)
		}
	}
}

package event

import (
	"slices"
	"strings"
)

// Verdict is how strongly a gate objects.
type Verdict string

// The verdicts, from the mildest to the strictest.
const (
	Allow Verdict = "allow"
	Warn  Verdict = "warn"
	Ask   Verdict = "ask"
	Block Verdict = "block"
)

func (v Verdict) rank() int { return slices.Index([]Verdict{Allow, Warn, Ask, Block}, v) }

// AtMost returns the milder of v and limit, which may be empty for none.
func (v Verdict) AtMost(limit Verdict) Verdict {
	if limit != "" && limit.rank() < v.rank() {
		return limit
	}
	return v
}

// Rule names what a refusal enforces: a gate, or a part of one as in crew/max-total.
type Rule string

// Part returns the rule for a part of r, or r itself if the name is empty.
func (r Rule) Part(name string) Rule { return Rule(strings.TrimSuffix(string(r)+"/"+name, "/")) }

// Decision is a verdict with its grounds. The zero value has no objection.
type Decision struct {
	verdict       Verdict
	rule          Rule
	what, instead string
}

// Decide returns a rule's decision: what it objects to, and the way forward.
func (r Rule) Decide(verdict Verdict, what, instead string) Decision {
	if r == "" {
		r = "unnamed"
	}
	return Decision{verdict, r, what, instead}
}

// Verdict returns how strongly the decision objects.
func (d Decision) Verdict() Verdict {
	if d.verdict == "" {
		return Allow
	}
	return d.verdict
}

// Rule returns the rule that objects.
func (d Decision) Rule() Rule { return d.rule }

// Reason returns the whole text: what is objected to, what to do instead, and the rule.
func (d Decision) Reason() string {
	lead := map[Verdict]string{Warn: "harness warning: ", Ask: "harness asks: ", Block: "harness refused this: "}[d.verdict]
	return lead + strings.TrimSpace(d.what+" "+d.instead) + " rule=" + string(d.rule)
}

// Stricter reports whether d objects more strongly than other.
func (d Decision) Stricter(other Decision) bool { return d.Verdict().rank() > other.Verdict().rank() }

// Answer is what the gate has to say. The zero value is silence.
type Answer struct {
	Decision Decision
	// ToUser holds notices that the model doesn't see.
	ToUser []string
}

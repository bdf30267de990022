package manifest

import (
	"reflect"
	"slices"
	"time"

	"github.com/tidwall/gjson"

	"github.com/harness/harness/internal/lib/jsonedit"
)

// direction is the way in which a key of a gate, a workflow or a step gets stricter. It is the key's stricter tag.
type direction string

// directions says of each direction whether a change surely goes that way. Any other change loosens.
var directions = map[direction]func(c valueChange) bool{
	// A list gains or loses items.
	"more":  func(c valueChange) bool { return covers(c.inParts(c.after), c.inParts(c.before)) },
	"fewer": func(c valueChange) bool { return covers(c.before, c.after) },
	// The same, for a list that stands for everything when it is left out.
	"more-or-all":  func(c valueChange) bool { return coversOrAll(c.after, c.before) },
	"fewer-or-all": func(c valueChange) bool { return coversOrAll(c.before, c.after) },
	// A number falls or rises. A limit that appears has fallen.
	"lower":  func(c valueChange) bool { return lowers(c.before, c.after) },
	"higher": func(c valueChange) bool { return c.before.Exists() && c.after.Int() > c.before.Int() },
	// The key is left out, or is given.
	"absent":  func(c valueChange) bool { return !c.after.Exists() },
	"present": func(c valueChange) bool { return !c.before.Exists() },
	// A choice moves on in its type's values. One that is left out is the first.
	"later": func(c valueChange) bool { return c.areRanked() && c.rank(c.after) > c.rank(c.before) },
	// A choice moves back in its type's values. One that is left out is the first here too.
	"earlier": func(c valueChange) bool { return c.rank(c.after) < c.rank(c.before) },
	// A length of time shrinks, or grows.
	"shorter": func(c valueChange) bool { return shortens(c.before, c.after) },
	"longer":  func(c valueChange) bool { return shortens(c.after, c.before) },
	// No change can be told to tighten, as with a command.
	"unknown": func(valueChange) bool { return false },
}

// neutral is the stricter tag of a key that doesn't bear on what agents may do.
const neutral direction = "neutral"

// valueChange is the value of one key in two policies.
type valueChange struct {
	field         field
	before, after gjson.Result
}

func (c valueChange) effect() Effect {
	if c.field.stricter() == neutral || c.isRespelling() {
		return Neutral
	}
	tightens, known := directions[c.field.stricter()]
	return tightensIf(known && tightens(c))
}

func (c valueChange) rank(value gjson.Result) int {
	return max(0, slices.Index(c.field.choices, value.Str))
}

// A partlyRanked enum has a value that is neither milder nor stricter than the others.
type partlyRanked interface{ unranked() string }

func (c valueChange) areRanked() bool {
	choice, hasException := reflect.TypeAssert[partlyRanked](reflect.Zero(c.field.typ))
	return !hasException || (c.before.Str != choice.unranked() && c.after.Str != choice.unranked())
}

// A composite enum has a value that stands for several others.
type composite interface{ partsOf(value string) []string }

// isRespelling reports whether a list has the same parts as before.
func (c valueChange) isRespelling() bool {
	if c.field.stricter() != "more" || c.field.typ.Kind() != reflect.Slice {
		return false
	}
	before, after := c.inParts(c.before), c.inParts(c.after)
	return covers(before, after) && covers(after, before)
}

// inParts returns a list with each such value spelled as its parts.
func (c valueChange) inParts(list gjson.Result) gjson.Result {
	item, isComposite := reflect.TypeAssert[composite](reflect.Zero(c.field.typ.Elem()))
	if !isComposite {
		return list
	}
	parts := []string{}
	for _, value := range list.Array() {
		parts = append(parts, item.partsOf(value.Str)...)
	}
	return gjson.ParseBytes(jsonedit.Marshal(parts))
}

func shortens(before, after gjson.Result) bool {
	was, wasErr := time.ParseDuration(before.Str)
	now, nowErr := time.ParseDuration(after.Str)
	return wasErr == nil && nowErr == nil && now < was
}

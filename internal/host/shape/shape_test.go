package shape_test

import (
	"strings"
	"testing"

	"github.com/harness/harness/internal/host/shape"
	"github.com/harness/harness/internal/lib/jsonedit"
)

func parse(t *testing.T, text string) *jsonedit.Node {
	t.Helper()
	doc, err := jsonedit.Parse([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return doc.Root
}

func TestCheck(t *testing.T) {
	fields := shape.Fields{
		"type":    {Choices: []string{"command", "http"}},
		"timeout": {Kind: jsonedit.Number, Positive: true, Whole: true},
		"url":     {Kind: jsonedit.String, URL: true},
		"args":    {Kind: jsonedit.Array, Each: jsonedit.String},
		"hook":    {Kind: jsonedit.Object, Fields: shape.Fields{"run": {Required: true}}},
	}

	for object, want := range map[string]string{
		`{"unknown": 1}`: "",
		`{"type": "http", "timeout": 5, "url": "https://example.invalid", "args": ["a"], "hook": {"run": 1}}`: "",

		`{"type": "shell"}`:  `"type" must be one of command, http, but is "shell"`,
		`{"timeout": "5"}`:   `"timeout" must be a number, but is "5"`,
		`{"timeout": 0}`:     `"timeout" must be above 0, but is 0`,
		`{"timeout": 1.5}`:   `"timeout" must be a whole number, but is 1.5`,
		`{"url": "nowhere"}`: `"url" must be a URL, but is "nowhere"`,
		`{"args": ["a", 1]}`: `"args" must be a list in which each value is a string, but is a list`,
		`{"hook": {}}`:       `hook: "run" is missing`,

		`{"url": 1, "hook": []}`: `"hook" must be an object, but is a list; "url" must be a string, but is 1`,
	} {
		var messages []string
		for _, fault := range shape.Check(parse(t, object), fields, "") {
			messages = append(messages, fault.Message)
			if fault.Incomplete != strings.HasSuffix(want, "is missing") {
				t.Errorf("%s: Incomplete is %t", object, fault.Incomplete)
			}
		}

		if got := strings.Join(messages, "; "); got != want {
			t.Errorf("%s: got %q, want %q", object, got, want)
		}
	}
}

func TestALaterDuplicateHidesAnEarlierOne(t *testing.T) {
	hooks := parse(t, `{"hooks": {"old": 0}, "hooks": {"a": 1, "b": 2, "a": 3}}`).Get("hooks")
	texts := func(nodes []*jsonedit.Node) string {
		var all []string
		for _, node := range nodes {
			all = append(all, node.Text())
		}
		return strings.Join(all, " ")
	}

	if got := texts(shape.Effective(hooks)); got != "2 3" {
		t.Errorf("the effective members are %s", got)
	}
	if got := texts(shape.Shadowed(hooks)); got != `{"old": 0} 1` {
		t.Errorf("the shadowed members are %s", got)
	}
}

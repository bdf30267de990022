package rules

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/harness/harness/internal/gate/effects"
	"github.com/harness/harness/internal/gate/engine"
	"github.com/harness/harness/internal/lib/phrase"
	"github.com/harness/harness/manifest"
)

func init() {
	register(func(g *manifest.ToolGate) *engine.Rule { return &engine.Rule{Judge: toolRule{g}.judge} })
}

// toolRule objects to calls of the tools that it names.
type toolRule struct{ *manifest.ToolGate }

func (r toolRule) judge(f *engine.Facts) (*engine.Objection, error) {
	isCalled := func(pattern manifest.ToolName) bool { return effects.IsToolNamed(f.Call, pattern) }
	if !slices.ContainsFunc(r.Tools, isCalled) || slices.ContainsFunc(r.Except, isCalled) {
		return nil, nil
	}
	var conditions []string
	for _, key := range slices.Sorted(maps.Keys(r.InputMatch)) {
		expression, err := regexp.Compile(string(r.InputMatch[key]))
		if err != nil || !slices.ContainsFunc(f.Effects.InputTexts(key), expression.MatchString) {
			return nil, err
		}
		conditions = append(conditions, fmt.Sprintf("%s matches %s", key, phrase.Quoted(expression.String())))
	}
	what := byMode(r.Mode, "agents may not call %s on their own", "this project warns of %s")
	what = fmt.Sprintf(what, phrase.Quoted(f.Call.HostTool))
	if len(conditions) > 0 {
		what += " where " + strings.Join(conditions, " and ")
	}
	return &engine.Objection{What: what + ".", Generic: "Go on without it."}, nil
}

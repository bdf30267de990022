package manifest

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/harness/harness/internal/lib/jsonedit"
)

// Effect is what a change does to what agents may do. A change that isn't known
// to tighten or to be neutral loosens.
type Effect string

// The effects of a [Change].
const (
	Tightens Effect = "tightens"
	Loosens  Effect = "loosens"
	Neutral  Effect = "neutral"
)

func tightensIf(sure bool) Effect {
	if sure {
		return Tightens
	}
	return Loosens
}

func (s difference) effect() Effect {
	if len(s.path) == 0 {
		return Loosens
	}

	a, b := s.at(0)
	switch key := s.path[len(s.path)-1]; s.path[0] {
	case "extends":
		// What a base brings is among the other changes.
		return Neutral
	case "preset":
		if !freesModel(s.before[0], s.after[0]) {
			return Neutral
		}
	case "hosts", "start_dirs":
		return tightensIf(covers(b, a))
	case "when_gate_missing":
		return ranked(a.Str, b.Str, "", string(MissingIgnore), string(MissingWarn), string(MissingBlock))
	case "requires":
		return tightensIf(!a.Exists())
	case "gates", "workflows":
		return s.ruleEffect()
	case "contracts", "package":
		return s.checkEffect(key)
	case "sections":
		return tightensIf(!a.Exists() || (key == "into" && covers(b, a)))
	case "roles":
		if b.Exists() {
			return Neutral
		}
	case "settings":
		restrictsMore := (key == "deny" || key == "ask") && b.IsArray() && covers(b, a)
		allowsLess := key == "allow" && a.IsArray() && covers(a, b)
		return tightensIf(restrictsMore || allowsLess)
	}
	// A hook is a program, and can do anything.
	return Loosens
}

// ruleEffect judges a change to a gate or a workflow, whose path is gates.NAME or workflows.NAME and what follows.
func (s difference) ruleEffect() Effect {
	if len(s.path) < 2 {
		return Loosens
	}

	isOff := func(rule gjson.Result) bool { return !rule.Exists() || rule.Get("mode").Str == string(Off) }
	wasOff := isOff(s.before[2])
	switch {
	case wasOff && isOff(s.after[2]):
		return Neutral
	case wasOff:
		return Tightens
	case len(s.path) == 2:
		return Loosens
	case s.path[0] == "gates":
		return s.gateEffect()
	case len(s.path) == 3:
		return s.keyEffect(s.path[2], reflect.TypeFor[Workflow]())
	}
	return s.stepEffect()
}

// gateEffect judges a change at gates.NAME.KEY.
func (s difference) gateEffect() Effect {
	key := s.path[2]
	was := typeOfKind(Kind(s.before[2].Get("kind").Str))
	now := typeOfKind(Kind(s.after[2].Get("kind").Str))
	// A kind that is for the main agent unless it names others says so. A check is that only at the end of a turn.
	isForMainAgent := reflect.PointerTo(was).Implements(reflect.TypeFor[interface{ forMainAgent() }]()) &&
		!slices.Contains([]CheckTime{AtEdit, AtCommit}, CheckTime(s.before[2].Get("at").Str))
	if key == "agents" && isForMainAgent {
		return s.turnAgentsEffect()
	}
	return s.keyEffect(key, was, now)
}

// stepEffect judges a change at workflows.NAME.steps.STEP, or to one of that step's keys.
func (s difference) stepEffect() Effect {
	before, after := s.at(0)
	owner, _ := s.at(1)
	if len(s.path) == 4 {
		return tightensIf(!before.Exists() && !shadows(after, owner))
	}

	key := s.path[4]
	switch {
	case key == "mode":
		// A step without a mode has its workflow's.
		was := cmp.Or(before.Str, s.before[2].Get("mode").Str)
		now := cmp.Or(after.Str, s.after[2].Get("mode").Str)
		return ranked(was, now, Mode("").values()...)
	case key == "agents" && owner.Get("turn_end").Bool():
		return s.turnAgentsEffect()
	}
	return s.keyEffect(key, reflect.TypeFor[Step]())
}

// keyEffect goes by the key's direction in the first of the types that has it.
func (s difference) keyEffect(key string, owners ...reflect.Type) Effect {
	before, after := s.at(0)
	for _, owner := range owners {
		if f, has := fieldOf(owner, key); has {
			return valueChange{f, before, after}.effect()
		}
	}
	return Loosens
}

// turnAgentsEffect judges the agents of a rule at the end of a turn, where no list means the main agent alone.
func (s difference) turnAgentsEffect() Effect {
	before, after := s.at(0)
	mainAlone := gjson.Parse(`["` + string(MainAgent) + `"]`)
	return tightensIf(covers(orElse(after, mainAlone), orElse(before, mainAlone)))
}

func (s difference) checkEffect(key string) Effect {
	a, b := s.at(0)
	switch {
	case s.path[0] == "package" && key != "required":
		return tightensIf(b.Int() > a.Int())
	case len(s.path) == 2 && !a.Exists():
		return Tightens
	case key == "required", key == "mirrors":
		return tightensIf(covers(b, a))
	case key == "within":
		return tightensIf(coversOrAll(b, a))
	case key == "files":
		contract, _ := s.at(1)
		return tightensIf(!contract.Get("token").Exists() && covers(b, a))
	}
	return tightensIf(key == "max_lines" && lowers(a, b))
}

// freesModel reports whether a role had a model that launches were held to, and has none now.
func freesModel(before, after gjson.Result) bool {
	models := func(policy gjson.Result) map[string]bool {
		has := map[string]bool{}
		for _, role := range policy.Get("roles").Array() {
			has[role.Get("name").Str] = role.Get("presets").Map()[policy.Get("preset").Str].Get("model").Exists()
		}
		return has
	}

	now := models(after)
	for role, had := range models(before) {
		if had && !now[role] {
			return true
		}
	}
	return false
}

// shadows reports whether a new step is so like another that it could take calls away from that one's gate.
func shadows(step, steps gjson.Result) bool {
	triggers := func(step gjson.Result) (starts []string) {
		for _, value := range slices.Concat(step.Get("run").Array(), step.Get("subagent").Array(), step.Get("tool").Array()) {
			words := strings.Fields(value.Str)
			starts = append(starts, strings.Join(words[:min(len(words), 2)], " "))
		}
		return starts
	}
	return slices.ContainsFunc(steps.Array(), func(other gjson.Result) bool {
		gated := len(other.Get("needs").Array())+len(other.Get("agents").Array()) > 0
		return gated &&
			slices.ContainsFunc(triggers(other), func(start string) bool { return slices.Contains(triggers(step), start) })
	})
}

func ranked(before, after string, order ...string) Effect {
	if before == after {
		return Neutral
	}
	return tightensIf(slices.Index(order, after) > slices.Index(order, before))
}

// lowers reports whether a limit has come down, or has appeared.
func lowers(before, after gjson.Result) bool {
	return after.Exists() && (!before.Exists() || after.Int() < before.Int())
}

func orElse(value, fallback gjson.Result) gjson.Result {
	if value.Exists() {
		return value
	}
	return fallback
}

// covers reports whether one list surely takes in all that another does. With a
// glob that takes others back, that can't be told.
func covers(whole, part gjson.Result) bool {
	has := map[string]bool{}
	for _, item := range whole.Array() {
		has[jsonedit.Canonical([]byte(item.Raw))] = true
	}
	negates := func(item gjson.Result) bool { return strings.HasPrefix(item.Str, "!") }
	return !slices.ContainsFunc(whole.Array(), negates) &&
		!slices.ContainsFunc(part.Array(), func(item gjson.Result) bool {
			return negates(item) || !has[jsonedit.Canonical([]byte(item.Raw))]
		})
}

// coversOrAll is covers for lists in which nothing stands for everything.
func coversOrAll(whole, part gjson.Result) bool {
	return !whole.Exists() || (part.Exists() && covers(whole, part))
}

package textsearch

import (
	"math/rand/v2"
	"os/exec"
	"strings"
	"testing"
)

func TestAPatternNeverMissesWhatGrepFinds(t *testing.T) {
	const text = "API_KEY=a+b(c)|d\n# price $5 ^up\nurl=http://x/{1}?q=[2]\\n\n"
	parts := strings.Fields(`KEY key url a b c up 5 z _ = + \+ ( ) \( \) | \| ^ $ . * ? \? \. [a-c] [^a] [\] []a] [[:digit:]] \w \b \< \> {1} \{1\} \\ \d \1`)
	source := rand.New(rand.NewPCG(1, 2))

	told := 0
	for range 400 {
		p := Pattern{Texts: []string{""}, Syntax: Basic + Syntax(source.IntN(3)), IgnoresCase: source.IntN(3) == 0, WholeWords: source.IntN(4) == 0}
		for range 1 + source.IntN(3) {
			p.Texts[0] += parts[source.IntN(len(parts))]
		}

		options := map[Syntax]string{Basic: "-qG", Extended: "-qE", Fixed: "-qF"}[p.Syntax] +
			map[bool]string{true: "i"}[p.IgnoresCase] + map[bool]string{true: "w"}[p.WholeWords]
		grep := exec.CommandContext(t.Context(), "grep", options, "-e", p.Texts[0])
		grep.Stdin = strings.NewReader(text)
		if isFound := grep.Run() == nil; isFound && !p.MayMatch(text) {
			t.Errorf("grep %s %q finds a line", options, p.Texts[0])
		} else if !p.MayMatch(text) {
			told++
		}
	}

	if told < 150 {
		t.Errorf("only %d patterns are known not to match", told)
	}
}

package manifest_test

import (
	"strings"
	"testing"
	"time"

	"github.com/harness/harness/manifest"
)

// changesOf returns the lines of a diff between two policies.
func changesOf(before, after []byte) string {
	var lines []string
	for _, change := range manifest.Diff(before, after) {
		lines = append(lines, change.String())
	}
	return strings.Join(lines, "\n")
}

func TestALengthOfTimeIsShownAsAPersonWritesIt(t *testing.T) {
	keeping := func(length string) []byte {
		return policy(t, "version: 1\ngates: [{name: r, kind: recovery, keep_for: "+length+"}]")
	}
	for written, shown := range map[string]string{
		"14d": "14d", "2w": "14d", "36h": "36h", "10h": "10h", "10m": "10m", "90": "1m30s", "1h20s": "1h20s",
		"1h10m": "1h10m", "1h23m20s": "1h23m20s", "0.5": "500ms",
	} {
		if got, want := changesOf(keeping("7d"), keeping(written)), "~ gates.r.keep_for: 7d -> "+shown; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
		if got := changesOf(keeping(written), keeping(shown)); got != "" {
			t.Errorf("%s doesn't read back: %s", shown, got)
		}
	}
}

func TestOnlyKeysThatTakeALengthOfTimeAreRespelled(t *testing.T) {
	for text, want := range map[string]string{
		"hooks: [{name: h, event: Stop, command: 60s, timeout: 60s}]":                "command: 60s, timeout: 1m}",
		"hooks: [{name: h, event: Stop, command: x, host_options: {keep_for: 60s}}]": "{keep_for: 60s}",
		"workflows: [{name: w, steps: [{name: a, run: x, valid_for: 8h}]}]":          "valid_for: 8h}",
		"workflows: [{name: w, steps: [{name: a, run: x, valid_for: session}]}]":     "valid_for: session}",
		"settings: {claude: {env: {timeout: 60s}}}":                                  "env.timeout: 60s",
	} {
		if got := changesOf(policy(t, "version: 1"), policy(t, "version: 1\n"+text)); !strings.Contains(got, want) {
			t.Errorf("got %q, want %q in it", got, want)
		}
	}
}

func TestAHooksTimeoutIsWrittenAsAPersonWould(t *testing.T) {
	hook := manifest.Hook{Name: "h", Event: "Stop", Command: "x", Timeout: manifest.Duration(2 * time.Minute)}
	got, err := files{}.mustLoad(t, "version: 1\n").WithHooks([]manifest.Hook{hook}, nil)
	if err != nil || !strings.HasSuffix(string(got), "timeout: 2m\n") {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestAChangeOfExtendsNamesOnlyTheBasesThatDiffer(t *testing.T) {
	// extending returns a policy whose bases in other repositories are at a commit that repeats one digit.
	extending := func(bases, digit string) []byte {
		read := func(base manifest.Base) ([]byte, string, error) {
			if base.Git == "team" {
				return []byte("version: 1"), strings.Repeat(digit, 40), nil
			}
			return []byte("version: 1"), "", nil
		}
		m, err := manifest.Load(manifest.FileName, []byte("version: 1\nextends: ["+bases+"]"), read)
		if err != nil {
			t.Fatal(err)
		}
		return m.Policy()
	}
	const twoFiles = "{git: team, ref: v3, path: a}, near, {git: team, ref: v3, path: b}"
	for _, c := range []struct{ before, after, want string }{
		{twoFiles, twoFiles, "team@v3 moves from 111111111111 to 222222222222"},
		{"{git: team}", "{git: team, ref: v4}", "team moves from HEAD (111111111111) to v4 (222222222222)"},
		{"a, b", "a, {git: team}", "adds team:harness.yaml; drops b"},
		{"a, b", "b, a", "[{path: a}, {path: b}] -> [{path: b}, {path: a}]"},
	} {
		if got := changesOf(extending(c.before, "1"), extending(c.after, "2")); got != "~ extends: "+c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

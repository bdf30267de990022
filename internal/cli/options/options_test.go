package options_test

import (
	"os"
	"strings"
	"testing"

	"github.com/harness/harness/internal/cli/options"
	"github.com/harness/harness/internal/scratch"
	"github.com/harness/harness/internal/store/limits"
)

func TestMain(m *testing.M) { os.Exit(scratch.Main(m)) }

func withOptionsFile(t *testing.T, text string) {
	t.Helper()
	config := scratch.New(t)
	config.Write("harness/options.yaml", text)
	t.Setenv("XDG_CONFIG_HOME", config.Root)
}

func TestAFlagBeatsAVariableAndAVariableBeatsTheFile(t *testing.T) {
	for _, c := range []struct {
		file, variable string
		flag, want     options.Format
	}{
		{"", "", "", options.Text},
		{"format: json", "", "", options.JSON},
		{"format: json", "sarif", "", options.SARIF},
		{"format: json", "sarif", options.HTML, options.HTML},
	} {
		withOptionsFile(t, c.file)
		t.Setenv("HARNESS_FORMAT", c.variable)
		if got, err := options.Load(options.Options{Format: c.flag}); got.Format != c.want || err != nil {
			t.Errorf("%+v: got %q and %v", c, got.Format, err)
		}
	}
}

func TestAFaultyValueIsNamedByItsSource(t *testing.T) {
	for _, c := range []struct {
		variable string
		flag     options.Color
		want     string
	}{
		{"", "", `options.yaml can't be "red"`},
		{"green", "", `HARNESS_COLOR can't be "green"`},
		{"green", "blue", `--color can't be "blue"`},
	} {
		withOptionsFile(t, "color: red\nformat: json")
		t.Setenv("HARNESS_COLOR", c.variable)

		got, err := options.Load(options.Options{Color: c.flag})
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
		if got != (options.Options{Color: options.Auto, Format: options.JSON}) {
			t.Errorf("the options for printing the fault are %+v", got)
		}
	}
}

func TestTheGateGetsTheStoredSize(t *testing.T) {
	fallback := limits.Default.Journal
	for size, want := range map[string]int64{
		"16384": 16 << 10, "16k": 16 << 10, "2 MiB": 2 << 20, "3GB": 3 << 30,
		"16383": fallback, "1.5MiB": fallback, "-1MiB": fallback, "1TiB": fallback, "[1MiB]": fallback,
	} {
		withOptionsFile(t, "recovery_limit: 5MiB\njournal_limit: "+size)
		if _, err := options.Load(options.Options{}); (err != nil) != (want == fallback) {
			t.Errorf("%s: Load gave %v", size, err)
		}

		if err := options.StoreLimits(); err != nil {
			t.Fatal(err)
		}
		if got, err := limits.Current(); got != (limits.Limits{Journal: want, Recovery: 5 << 20}) || err != nil {
			t.Errorf("%s: got %+v and %v, want a journal of %d", size, got, err, want)
		}
	}
}

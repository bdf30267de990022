package main

import (
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

func TestTheGateFollowsTheJournalLimit(t *testing.T) {
	t.Parallel()
	for _, build := range []string{"harness", "plain-harness"} {
		t.Run(build, func(t *testing.T) {
			p := committedWith(t, "version: 1\ngates: [{name: keep-work, kind: git}]\n")
			p.Sh(build + ` apply; mkdir -p "$XDG_CONFIG_HOME/harness"`)
			// 80 passes are more than twice what a journal of 16 KiB keeps in one file.
			passesKept := func(setup string) int64 {
				return gjson.Get(p.Sh(setup+`; rm -rf "$XDG_STATE_HOME"/harness/projects/*/journal
					for i in $(seq 80); do
						echo '{`+line("ls")+`}' | "$XDG_DATA_HOME/harness/harness-gate" gate claude PreToolUse
					done
					rm -f "$XDG_CONFIG_HOME/harness/options.yaml"; harness why --json`), "passed").Int()
			}
			options := func(text string) string { return `printf '` + text + `' >"$XDG_CONFIG_HOME/harness/options.yaml"` }
			for _, c := range []struct {
				setup   string
				trimmed bool
			}{
				{"true", false},
				{options(`journal_limit: 16KiB`), true},
				{options(`journal_limit: 16MiB`), false},
				{options(`journal_limit: 16MiB`) + "; export HARNESS_JOURNAL_LIMIT=16k", true},
				{options(`\357\273\277color: never\r\njournal_limit: 16384\r\n`), true},
				{options(`journal_limit: [oops`), false},
			} {
				if kept := passesKept(c.setup); kept == 0 || (kept < 80) != c.trimmed {
					t.Errorf("%s: %d of 80 passes were kept", c.setup, kept)
				}
			}
		})
	}
}

func TestTheGateAsksForTheLimitsOnlyAfterAChange(t *testing.T) {
	p := committedWith(t, "version: 1\ngates: [{name: keep-work, kind: git}]\n")
	asked := p.Sh(`cd "$XDG_DATA_HOME/harness"; mv harness real; mkdir -p "$XDG_CONFIG_HOME/harness"
		printf '#!/bin/sh\necho asked >>"$HOME/log"; exec "%s/real" "$@"\n' "$PWD" >harness; chmod +x harness; cd - >/dev/null
		for limit in '' '' 1MiB 1MiB 1MiB 2MiB 2MiB; do
			[ -z "$limit" ] || echo "journal_limit: $limit" >"$XDG_CONFIG_HOME/harness/options.yaml"
			echo '{` + line("ls") + `}' | "$XDG_DATA_HOME/harness/harness-gate" gate claude PreToolUse
		done
		cat "$HOME/log"`)
	if asked != "asked\nasked\n" {
		t.Errorf("for two changes, the log has %q", asked)
	}
}

func TestFaultyOptionsAreNamed(t *testing.T) {
	p := committedWith(t, "version: 1\n")
	for text, want := range map[string]string{
		"colour: never":      `unknown key "colour"`,
		"format: yaml":       `options.yaml can't be "yaml"`,
		"format: [json]":     `options.yaml can't be "[json]"`,
		"journal_limit: 1kb": "at least 16KiB",
		"color never":        "write one key: value on each line",
	} {
		out, status := p.Try(`mkdir -p "$XDG_CONFIG_HOME/harness"; echo '` + text + `' >"$XDG_CONFIG_HOME/harness/options.yaml"; harness status`)
		if status != 2 || !strings.Contains(out, want) {
			t.Errorf("%s: status %d: %s", text, status, out)
		}
	}
}

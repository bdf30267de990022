package manifest_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/goccy/go-yaml"
	"github.com/santhosh-tekuri/jsonschema/v6"
	"golang.org/x/text/encoding/unicode"

	"github.com/harness/harness/internal/finding"
	"github.com/harness/harness/internal/project"
	"github.com/harness/harness/manifest"
	"github.com/harness/harness/templates"
)

const plain = `version: 1
requires:
  jq: 1.10
hooks:
  - name: chime
    event: Stop
    timeout: 90
    command: |
      printf é
      true
gates:
  - name: a
    kind: git
    mode: off
  - name: b
    kind: git
    mode: off
`

func policy(t *testing.T, text string) json.RawMessage {
	t.Helper()
	m, err := manifest.Parse("harness.yaml", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return m.Policy()
}

func TestEverySpellingReadsTheSame(t *testing.T) {
	crlf := strings.ReplaceAll(plain, "\n", "\r\n")
	little, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(crlf)
	big, _ := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(plain)
	want := policy(t, plain)
	if !bytes.Contains(want, []byte(`"jq":"1.10"`)) {
		t.Errorf("a version lost a digit: %s", want)
	}
	for name, text := range map[string]string{
		"BOM": "\uFEFF" + plain, "CRLF": crlf, "UTF-16LE": little, "UTF-16BE": big,
		"no final newline": strings.TrimSpace(plain), "document markers": "---\n" + plain + "...\n",
		"flow, anchors and another order": `{x-off: &off {kind: git, mode: "off"}, gates: [{name: b, <<: *off}, {<<: *off, name: a}],
  hooks: [{name: chime, event: Stop, timeout: 1m30s, command: "printf é\ntrue\n"}], requires: {jq: "1.10"}, hosts: [claude], version: 1}`,
	} {
		if got := policy(t, text); !bytes.Equal(got, want) {
			t.Errorf("%s:\n got %s\nwant %s", name, got, want)
		}
	}
}

func TestFaults(t *testing.T) {
	bomb := "version: 1\nx-0: &a0 [x, x, x, x, x, x, x, x, x]\n"
	for i := 1; i < 12; i++ {
		bomb += fmt.Sprintf("x-%d: &a%[1]d [%s]\n", i, strings.Repeat(fmt.Sprintf("*a%d, ", i-1), 9))
	}
	for text, want := range map[string][]string{
		"version: 1\nhots: []\ngates:\n- {name: a, kind: gti, mode: blok}\n": {
			`2:1 unknown-key did you mean "hosts"?`, `4:19 invalid-value did you mean "git"?`, `4:30 invalid-value did you mean "block"?`,
		},
		"version: 1  \ngates: \n- name: a  \n  kind: gti   \n  mode: blok\t \n":          {`4:9 invalid-value did you mean "git"?`, `5:9 invalid-value did you mean "block"?`},
		"version: 2\nnovelty: true\n":                                                    {"1:10 manifest-version upgrade harness"},
		"hosts: [claude]\n":                                                              {"1:1 missing-key add version"},
		"version: 1\nversion: 1\n":                                                       {"2:1 duplicate-key"},
		"version: 1\ngates:\n- {name: a, kind: git}\n- {name: a, kind: git}\n":           {"4:10 duplicate-name"},
		"version: 1\nhooks:\n- {name: a, event: Stop, script: ../x}\n":                   {"3:34 invalid-value"},
		"version: 1\nhooks:\n- {name: a, event: Stop, command: x, timeout: 0}\n":         {"3:47 invalid-value"},
		"version: 1\nrequires: {./evil: \">= 1\"}\n":                                     {"2:12 invalid-value"},
		"version: 1\ngates:\n\t- name: a\n":                                              {"manifest-syntax"},
		"version: 1\n<<<<<<< HEAD\nhosts: [claude]\n=======\nhosts: []\n>>>>>>> other\n": {"2:1 manifest-syntax"},
		"version: 1\nx-deep: " + strings.Repeat("[", 100000):                             {"too-large"},
		bomb: {"too-large"},
	} {
		_, err := manifest.Parse("harness.yaml", []byte(text))
		got := finding.From(err)
		for i, f := range got {
			if line := fmt.Sprintf("%d:%d %s %s", f.Line, f.Column, f.ID, f.Fix); len(got) != len(want) || !strings.Contains(line, want[i]) {
				t.Errorf("%.80q\n got %s (%s)\nwant %q", text, line, f.Message, want)
			}
		}
		if len(got) == 0 {
			t.Errorf("%.80q has no fault", text)
		}
	}
}

func TestDiffIsByNameAndField(t *testing.T) {
	after := strings.Replace(strings.Replace(plain, "mode: off", "mode: warn", 1), "name: b", "name: c", 1)
	var got []string
	for _, change := range manifest.Diff(policy(t, plain), policy(t, after)) {
		got = append(got, string(change.Action)+" "+change.Path)
	}
	if want := "changed gates.a.mode, removed gates.b, added gates.c"; strings.Join(got, ", ") != want {
		t.Errorf("got %q, want %s", got, want)
	}
}

func TestSchema(t *testing.T) {
	if published, _ := os.ReadFile("../docs/harness.schema.json"); !bytes.Equal(published, manifest.Schema()) {
		t.Error("docs/harness.schema.json is out of date: run make generate")
	}
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(manifest.Schema()))
	compiler := jsonschema.NewCompiler()
	if err != nil || compiler.AddResource("schema.json", document) != nil {
		t.Fatal(err)
	}
	schema := compiler.MustCompile("schema.json")
	starter := func(name string) string {
		s, _ := templates.StarterNamed(name, project.Site{Root: t.TempDir()})
		return string(s.Manifest)
	}
	for text, valid := range map[string]bool{
		plain: true, starter("starter"): true, starter("ship"): true, starter("roles"): true,
		"version: 1\nextends: [a]\ngates: [{name: a, except+: [b]}]\nhooks: [{name: a}]\nhosts+: [codex]": true,
		"version: 1\ngates: [{name: a, mode: off}]":                                                       false,
		"version: 1\nhots: []":                                 false,
		"version: 1\ngates: [{name: a, kind: git, deny: all}]": false,
		"version: 1\ngates: [{name: a, kind: git, max: 1}]":    false,
	} {
		converted, _ := yaml.YAMLToJSON([]byte(text))
		instance, _ := jsonschema.UnmarshalJSON(bytes.NewReader(converted))
		if err := schema.Validate(instance); (err == nil) != valid {
			t.Errorf("%q: got %v", text, err)
		}
	}
}

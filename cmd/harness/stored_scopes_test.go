package main

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/harness/harness/internal/scratch"
)

// machine is a project and the home of the person who works in it.
type machine struct{ project, home scratch.Project }

func newMachine(t *testing.T) machine {
	t.Helper()
	m := machine{scratch.New(t), scratch.New(t)}
	m.project.Env = scratch.Env(m.home.Root)
	m.project.Sh("git init -q -b main")
	return m
}

// placeholders pairs what depends on where the machine's folders are with the names that a fixture has for them.
func (m machine) placeholders() []string {
	return append(storedNames(m.project), m.home.Root, "@HOME@", stateKey(m.home.Path("config/harness")), "@USER@")
}

// save writes the machine's files, without the gate binary and the locks, into a fixture.
func (m machine) save(t *testing.T, fixture string) {
	t.Helper()
	names := strings.NewReplacer(m.placeholders()...)
	archive := txtar.Archive{Comment: []byte("What one release stored, each file with a newline added. It never changes.\n")}
	m.home.Sh("rm -rf data")
	for prefix, folder := range map[string]scratch.Project{"project/": m.project, "home/": m.home} {
		for name, content := range folder.Tree(false) {
			if holdsData(name, content) {
				file := txtar.File{Name: prefix + names.Replace(name), Data: []byte(names.Replace(content) + "\n")}
				archive.Files = append(archive.Files, file)
			}
		}
	}
	slices.SortFunc(archive.Files, func(a, b txtar.File) int { return strings.Compare(a.Name, b.Name) })
	scratch.In(t, ".").Write(fixture, string(txtar.Format(&archive)))
}

func loadMachine(t *testing.T, fixture string) machine {
	t.Helper()
	m := newMachine(t)
	names := m.placeholders()
	slices.Reverse(names)
	text := strings.NewReplacer(names...).Replace(scratch.In(t, ".").Read(fixture))
	for _, file := range txtar.Parse([]byte(text)).Files {
		folder, name, _ := strings.Cut(file.Name, "/")
		content := strings.TrimSuffix(string(file.Data), "\n")
		map[string]scratch.Project{"project": m.project, "home": m.home}[folder].Write(name, content)
	}
	return m
}

// fixturesOf returns each release's fixture of a scenario. With -store, it first adds that of this release.
func fixturesOf(t *testing.T, scenario string, play func(machine)) []string {
	t.Helper()
	if *store != "" {
		m := newMachine(t)
		play(m)
		m.save(t, filepath.Join("testdata/stored", scenario, *store+".txtar"))
	}
	fixtures, err := filepath.Glob(filepath.Join("testdata/stored", scenario, "*.txtar"))
	if err != nil || len(fixtures) == 0 {
		t.Fatalf("nothing is stored for %s: %v", scenario, err)
	}
	return fixtures
}

func expectFiles(t *testing.T, folder scratch.Project, want map[string]string) {
	t.Helper()
	for name, content := range want {
		if got := folder.Read(name); got != content {
			t.Errorf("%s holds %q, want %q", name, got, content)
		}
	}
}

func TestEachReleasesUserScopeStillDecidesTheSame(t *testing.T) {
	t.Parallel()
	profiles := map[string]string{
		".claude/settings.json": "{\n\t\"model\": \"opus\"\n}\n",
		"work/settings.json":    `{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "theirs"}]}]}}`,
	}
	for _, fixture := range fixturesOf(t, "user", func(m machine) {
		for name, content := range profiles {
			m.home.Write(name, content)
		}
		m.home.Write("config/harness/harness.yaml", `version: 1
hosts: [claude, codex, gemini, copilot, cursor]
gates: [{name: keep-work, kind: git}]
hooks: [{name: chime, event: Stop, command: chime, hosts: [claude]}]
settings: {claude: {model: haiku}}
`)
		m.project.Sh(`harness apply --user --force; CLAUDE_CONFIG_DIR=$HOME/work harness apply --user`)
	}) {
		m := loadMachine(t, fixture)
		expect(t, m.project.Sh("harness status --json"), `"scope": "user"`)
		ask := `echo '{` + line("git clean -f") + `}' | harness gate claude PreToolUse user "$XDG_CONFIG_HOME/harness"`
		expect(t, m.project.Sh(ask), "rule=keep-work")

		m.project.Sh(`harness apply --user; harness apply --user --check; CLAUDE_CONFIG_DIR=$HOME/work harness apply --user --check`)
		m.project.Sh("harness uninstall --user")
		expectFiles(t, m.home, profiles)
		m.home.Sh("test ! -e .codex; test ! -e .gemini; test ! -e .copilot; test ! -e .cursor; test ! -e config/harness/.harness")

		// The last apply added the second profile.
		m = loadMachine(t, fixture)
		m.project.Sh("harness undo --user")
		expectFiles(t, m.home, map[string]string{"work/settings.json": profiles["work/settings.json"]})
		expect(t, m.home.Read(".claude/settings.json"), "haiku")
	}
}

func TestEachReleasesDisplacedEntryStillDecidesTheSame(t *testing.T) {
	t.Parallel()
	const original = `{
  "hooks": {
    "Stop": [
      {
        "hooks": [
          {
            "type": "command",
            "command": "chime"
          }
        ]
      }
    ]
  }
}
`
	for _, fixture := range fixturesOf(t, "displaced", func(m machine) {
		m.project.Write(settings, original)
		m.project.Sh("harness adopt; harness apply; harness config set hooks.chime.event SessionEnd")
	}) {
		m := loadMachine(t, fixture)
		expect(t, m.project.Read(".harness/last-apply.json"), `"displaced"`)
		m.project.Sh("harness apply; harness ci --strict; harness uninstall")
		expectFiles(t, m.project, map[string]string{settings: original})
	}
}

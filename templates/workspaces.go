package templates

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/tidwall/gjson"

	"github.com/harness/harness/internal/lib/disk"
	"github.com/harness/harness/internal/lib/fspath"
	"github.com/harness/harness/internal/lib/glob"
	"github.com/harness/harness/internal/lib/jsonedit"
	"github.com/harness/harness/internal/project"
	"github.com/harness/harness/manifest"
)

const startDirsOffer = `
# In a subfolder, Gemini CLI loads no hooks, and Claude Code only the gates of a clone that ran apply. If people start
# them in a package, uncomment this. It adds a settings file to each, and a new package needs an apply.
# start_dirs: [%s]
`

const startDirsNote = "If people start their agent inside a package, uncomment start_dirs, or not all hooks run there."

// startDirs returns the manifest's lines that offer to wire a monorepo's workspaces, or "".
func startDirs(site project.Site) string {
	tree := &project.Tree{Site: site}
	var patterns []string
	for _, pattern := range workspaces(site) {
		// A final ** would take in every folder of every package.
		pattern = regexp.MustCompile(`\*\*(/\*)?$`).ReplaceAllLiteralString(path.Clean(pattern), "*")
		if fspath.IsLocal(pattern) && glob.Check(pattern) == nil &&
			!strings.ContainsAny(pattern[:1], "!~$") && len(tree.Folders(manifest.PathPattern(pattern))) > 0 {
			patterns = append(patterns, string(jsonedit.Marshal(pattern)))
		}
	}

	slices.Sort(patterns)
	if len(patterns) == 0 {
		return ""
	}
	return fmt.Sprintf(startDirsOffer, strings.Join(slices.Compact(patterns), ", "))
}

// workspaces returns the folders that npm, Yarn, pnpm, Go, Cargo and uv list as a repository's packages.
func workspaces(site project.Site) (patterns []string) {
	read := func(name string) string {
		text, _ := site.ReadInside(name) // what can't be read lists nothing
		return disk.PlainText(text)
	}

	listed := gjson.Get(read("package.json"), "workspaces")
	if listed.IsObject() {
		listed = listed.Get("packages")
	}

	for _, pattern := range listed.Array() {
		patterns = append(patterns, pattern.Str)
	}

	var pnpm struct{ Packages []string }
	_ = yaml.Unmarshal([]byte(read("pnpm-workspace.yaml")), &pnpm) // a faulty file lists nothing
	patterns = append(patterns, pnpm.Packages...)
	usedModule := regexp.MustCompile(`(?m)^\s*(?:use\s+)?"?(\./[^\s"]+)"?\s*(?://.*)?$`)
	for _, use := range usedModule.FindAllStringSubmatch(read("go.work"), -1) {
		patterns = append(patterns, use[1])
	}

	tomlFiles := read("Cargo.toml") + "\n" + read("pyproject.toml")
	for _, members := range regexp.MustCompile(`(?m)^members\s*=\s*\[[^\]]*`).FindAllString(tomlFiles, -1) {
		for _, quoted := range regexp.MustCompile(`["']([^"'\n]+)["']`).FindAllStringSubmatch(members, -1) {
			patterns = append(patterns, quoted[1])
		}
	}
	return patterns
}

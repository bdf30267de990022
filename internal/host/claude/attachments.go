package claude

import (
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/goccy/go-yaml"

	"github.com/harness/harness/internal/host"
	"github.com/harness/harness/internal/lib/disk"
	"github.com/harness/harness/internal/lib/frontmatter"
	"github.com/harness/harness/internal/lib/fspath"
	"github.com/harness/harness/internal/lib/glob"
	"github.com/harness/harness/internal/lib/jsonedit"
	"github.com/harness/harness/manifest"
)

const pluginManifest = ".claude-plugin/plugin.json"

// attachments returns the hooks of the enabled plugins, and those in the front matter of subagents and skills.
func attachments(root string) []host.Attachment {
	var all []host.Attachment
	for _, dir := range pluginFolders(root) {
		all = append(all, pluginHooks(dir)...)
	}
	for _, folder := range slices.Compact([]string{currentLayout().Home(), fspath.Join(root, ".claude")}) {
		for _, file := range glob.Find(os.DirFS(folder), "{agents/**/*.md,commands/**/*.md,skills/*/SKILL.md}") {
			all = append(all, frontMatterHooks(fspath.Join(folder, file))...)
		}
	}
	return all
}

// pluginFolders returns where the enabled plugins are installed, and the project itself if it is a plugin.
func pluginFolders(root string) []string {
	layout := currentLayout()
	folders := map[string]bool{}
	if disk.Exists(fspath.Join(root, pluginManifest)) {
		folders[root] = true
	}

	enabled := map[string]bool{}
	for _, file := range append([]string{layout.User}, layout.Files()...) {
		for _, plugin := range host.Peek(host.PathFrom(root, file)).Get("enabledPlugins").Members() {
			enabled[plugin.Key()] = plugin.True()
		}
	}

	register := host.Peek(fspath.Join(layout.Home(), "plugins/installed_plugins.json"))
	for _, plugin := range register.Get("plugins").Members() {
		if !enabled[plugin.Key()] {
			continue
		}
		for _, installed := range plugin.Items() {
			dir, project := installed.Get("installPath").Str(), installed.Get("projectPath").Str()
			if dir != "" && (project == "" || fspath.Resolve(project).Is(fspath.Of(root))) {
				folders[dir] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(folders))
}

func pluginHooks(dir string) []host.Attachment {
	files := []string{fspath.Join(dir, "hooks/hooks.json")}
	declared := host.Peek(fspath.Join(dir, pluginManifest)).Get("hooks")
	for _, named := range append([]*jsonedit.Node{declared}, declared.Items()...) {
		if file := fspath.Join(dir, named.Str()); named.Str() != "" && !slices.Contains(files, file) {
			files = append(files, file)
		}
	}

	if declared.Kind() == jsonedit.Object && declared.Get("hooks") == nil {
		files = append(files, fspath.Join(dir, pluginManifest))
	}

	var all []host.Attachment
	for _, file := range files {
		if content, err := disk.Read(file, host.MaxSettings); err == nil {
			variables := map[string]string{"CLAUDE_PLUGIN_ROOT": dir, "CLAUDE_PLUGIN_*": ""}
			all = append(all, host.Attachment{Path: file, Hooks: content, Variables: variables})
		}
	}
	return all
}

// frontMatterHooks passes over hooks that YAML can't read, since the host's own reader is more lenient.
func frontMatterHooks(file string) []host.Attachment {
	text, _ := disk.ReadText(file, manifest.MaxSize) // what can't be read holds no hooks
	matter := frontmatter.Read(text)
	keys := matter.Find(host.HooksKey)
	if !matter.AtTop || !matter.Closed || len(keys) == 0 {
		return nil
	}

	// The value may go on past a blank line or a comment, so all that follows the key is read.
	rest := text[keys[0].Start:matter.End]
	// An anchor's aliases can expand without bound.
	if regexp.MustCompile(`[:-] +&\w`).MatchString(rest) {
		return nil
	}

	hooks, err := yaml.YAMLToJSON([]byte(rest))
	if err != nil {
		return nil
	}

	return []host.Attachment{{
		Path:      file,
		Hooks:     hooks,
		Line:      strings.Count(text[:keys[0].Start], "\n") + 1,
		Variables: map[string]string{"CLAUDE_PLUGIN_*": "", "CLAUDE_SKILL_DIR": ""},
	}}
}

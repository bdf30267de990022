package claude

import (
	"os"

	"github.com/harness/harness/internal/lib/disk"
	"github.com/harness/harness/internal/lib/frontmatter"
	"github.com/harness/harness/internal/lib/fspath"
	"github.com/harness/harness/internal/lib/glob"
	"github.com/harness/harness/manifest"
)

// agents knows a definition by the name in its front matter, as the host does. The project's replace the person's.
func agents(root string) map[manifest.Agent]string {
	agents := map[manifest.Agent]string{"general-purpose": "", "Explore": "", "Plan": ""}
	layout := currentLayout()
	for _, folder := range []string{fspath.Join(layout.Home(), "agents"), fspath.Join(root, layout.Agents)} {
		for _, file := range glob.Find(os.DirFS(folder), "**/*.md") {
			path := fspath.Of(folder).Join(file)
			text, _ := disk.ReadText(path, manifest.MaxSize) // what can't be read defines nothing
			if name := frontmatter.Read(text).Value("name"); name != "" {
				agents[manifest.Agent(name)], _ = fspath.Of(root).NameOf(path)
			}
		}
	}
	return agents
}

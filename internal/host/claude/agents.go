package claude

import (
	"io/fs"
	"os"
	"path/filepath"

	"github.com/harness/harness/internal/lib/disk"
	"github.com/harness/harness/internal/lib/frontmatter"
	"github.com/harness/harness/manifest"
)

// Agents knows a definition by the name in its front matter, as the host does. The project's replace the person's.
func (w wiring) Agents(root string) map[manifest.Agent]string {
	agents := map[manifest.Agent]string{"general-purpose": "", "Explore": "", "Plan": ""}
	layout := w.Layout()
	for _, folder := range []string{filepath.Join(layout.Home(), "agents"), filepath.Join(root, layout.Agents)} {
		// What can't be read defines nothing.
		_ = fs.WalkDir(os.DirFS(folder), ".", func(file string, _ fs.DirEntry, _ error) error {
			if filepath.Ext(file) != ".md" {
				return nil
			}
			path := filepath.Join(folder, file)
			text, _ := disk.ReadText(path, manifest.MaxSize)
			if name := frontmatter.Read(text).Value("name"); name != "" {
				agents[manifest.Agent(name)], _ = disk.Within(root, path)
			}
			return nil
		})
	}
	return agents
}

package host

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/harness/harness/internal/lib/disk"
	"github.com/harness/harness/manifest"
)

// Agents knows a definition by the name in its front matter, as the host does.
func (c claude) Agents(root string) map[manifest.Agent]string {
	agents, layout := map[manifest.Agent]string{"general-purpose": "", "Explore": "", "Plan": ""}, c.Layout()
	for _, folder := range []string{filepath.Join(filepath.Dir(layout.User), "agents"), filepath.Join(root, layout.Agents)} {
		_ = fs.WalkDir(os.DirFS(folder), ".", func(file string, _ fs.DirEntry, _ error) error {
			if filepath.Ext(file) == ".md" {
				text, _ := disk.Read(filepath.Join(folder, file), manifest.MaxSize) // what can't be read defines nothing
				_, matter, _ := strings.Cut(string(text), "---")
				matter, _, _ = strings.Cut(matter, "\n---")
				if _, rest, ok := strings.Cut(matter, "\nname:"); ok {
					name, _, _ := strings.Cut(rest, "\n")
					name, _, _ = strings.Cut(name, " #")
					agents[manifest.Agent(strings.Trim(name, " \t\r\"'"))], _ = disk.Within(root, filepath.Join(folder, file))
				}
			}
			return nil
		})
	}
	return agents
}

package host

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/harness/harness/internal/disk"
	"github.com/harness/harness/manifest"
)

func (claude) AgentFolder() string { return ".claude/agents" }

// Agents knows a definition by the name in its front matter, as the host does.
func (c claude) Agents(root string) []manifest.Agent {
	agents := []manifest.Agent{"general-purpose", "Explore", "Plan"}
	for _, folder := range []string{filepath.Join(root, c.AgentFolder()), filepath.Join(filepath.Dir(c.UserFile()), "agents")} {
		_ = fs.WalkDir(os.DirFS(folder), ".", func(file string, _ fs.DirEntry, _ error) error {
			if filepath.Ext(file) == ".md" {
				text, _ := disk.Read(filepath.Join(folder, file), manifest.MaxSize) // what can't be read defines nothing
				_, matter, _ := strings.Cut(string(text), "---")
				matter, _, _ = strings.Cut(matter, "\n---")
				if _, rest, ok := strings.Cut(matter, "\nname:"); ok {
					name, _, _ := strings.Cut(rest, "\n")
					name, _, _ = strings.Cut(name, " #")
					agents = append(agents, manifest.Agent(strings.Trim(name, " \t\r\"'")))
				}
			}
			return nil
		})
	}
	return agents
}

package install

import (
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/harness/harness/internal/finding"
	"github.com/harness/harness/internal/host"
	"github.com/harness/harness/internal/host/hosts"
	"github.com/harness/harness/internal/scratch"
	"github.com/harness/harness/manifest"
)

func wiring(h host.Host) string { return sample + "hosts: [" + string(h.Name()) + "]\n" }

func TestPublicFilesOfEveryHost(t *testing.T) {
	for _, h := range hosts.All()[1:] {
		dir := filepath.Join(scratch.Shared(t, "settings-files"), string(h.Name()))
		files, _ := filepath.Glob(dir + "/*.json")
		for _, file := range files {
			p := scratch.New(t)
			p.Write(h.Layout().Project, scratch.In(t, dir).Read(filepath.Base(file)))
			before := p.Tree(false)
			err := tryApply(p, wiring(h))
			if err == nil {
				err = tryUninstall(p)
			} else if finding.From(err)[0].Kind == finding.SettingsIgnored {
				err = nil
			}
			must(t, err)
			sameTree(t, file, p.Tree(false), before)
		}
	}
}

func TestCommentsStayWhereTheyAre(t *testing.T) {
	h, _ := hosts.Named(manifest.Gemini)
	seeded(t, func(t *rapid.T, p scratch.Project) {
		var text strings.Builder
		plain := strings.NewReplacer("\uFEFF", "", "PreToolUse", "BeforeTool", "Stop", "AfterAgent").Replace(drawSettings(t))
		for _, char := range plain {
			if strings.ContainsRune("}],", char) {
				text.WriteString(rapid.SampledFrom([]string{"", "", "", "/* é, \"} */"}).Draw(t, "before"))
			}
			if text.WriteRune(char); strings.ContainsRune("{[]},", char) {
				text.WriteString(rapid.SampledFrom([]string{"", "", "", " // a, ] \"\n", "/**/"}).Draw(t, "after"))
			}
		}
		p.Write(h.Layout().Project, text.String())
		before := p.Tree(false)
		must(t, tryApply(p, wiring(h)))
		if applied := p.Read(h.Layout().Project); strings.Count(applied, "/*") != strings.Count(text.String(), "/*") || strings.Count(applied, " // a") != strings.Count(text.String(), " // a") {
			t.Fatalf("a comment is lost:\n%s", applied)
		}
		must(t, tryUninstall(p))
		sameTree(t, "uninstall left a trace", p.Tree(false), before)
	})
}

package host

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/harness/harness/internal/lib/disk"
	"github.com/harness/harness/internal/lib/finding"
	"github.com/harness/harness/internal/lib/git"
	"github.com/harness/harness/internal/lib/jsonedit"
	"github.com/harness/harness/internal/store/project"
)

// codexConfig is the part of config.toml that decides whether hooks run.
type codexConfig struct {
	Features struct{ Hooks *bool }
	Projects map[string]struct {
		Trust string `toml:"trust_level"`
	}
	Hooks struct {
		State map[string]struct {
			Hash    string `toml:"trusted_hash"`
			Enabled *bool
		}
	}
}

func readCodexConfig(path string) (config codexConfig) {
	content, _ := disk.Read(path, MaxSettings)
	_ = toml.Unmarshal(bytes.TrimPrefix(content, []byte("\uFEFF")), &config) // what can't be read trusts nothing
	return config
}

// Obstacles reads the trust that a person has given. harness never gives it for them.
func (c codex) Obstacles(root string) (findings finding.List) {
	layout := c.Layout()
	// In a linked work tree, it runs the main checkout's hooks.
	site := project.Shared.At(git.MainWorktree(root))
	user := filepath.Join(layout.Home(), "config.toml")
	config := readCodexConfig(user)
	for name, each := range map[string]codexConfig{user: config, layout.Switches[0]: readCodexConfig(site.Path(layout.Switches[0]))} {
		if on := each.Features.Hooks; on != nil && !*on {
			findings = append(findings, finding.HooksDisabled.In(name, "features.hooks is false, so Codex runs no hook and no gate", "remove that key"))
		}
	}
	top, _ := git.TopLevel(site.Root)
	if level := cmp.Or(config.Projects[site.Root].Trust, config.Projects[top].Trust); level != "trusted" && site.Has(layout.Project) {
		findings = append(findings, untrusted(c, finding.FolderUntrusted.In(layout.Project, "you haven't trusted this project in Codex, so it skips these hooks", "start codex here, and trust the project"))...)
	}
	for _, name := range []string{layout.User, layout.Project} {
		findings = append(findings, c.unapproved(config, name, site.Path(name))...)
	}
	return findings
}

func (c codex) unapproved(config codexConfig, name, path string) finding.List {
	content, _ := disk.Read(path, MaxSettings)
	doc, _ := c.Load(name, content)
	if doc == nil {
		return nil
	}
	var events []string
	var first finding.Place
	for _, event := range slices.DeleteFunc(Events(doc), func(event string) bool { return !slices.Contains(c.native, event) }) {
		snake := strings.ToLower(regexp.MustCompile(`\B[A-Z]`).ReplaceAllString(event, "_$0"))
		for _, w := range Scan(c, doc, event) {
			key := fmt.Sprintf("%s:%s:%d:%d", path, snake, slices.Index(w.Group.Parent().Items(), w.Group), slices.Index(w.Node.Parent().Items(), w.Node))
			if state := config.Hooks.State[key]; w.Command() != "" && (!codexApproves(state.Hash, snake, w) || state.Enabled != nil && !*state.Enabled) {
				events, first = append(events, event), cmp.Or(first, PlaceOf(name, w.Node))
			}
		}
	}
	if len(events) == 0 {
		return nil
	}
	return untrusted(c, finding.HookUnapproved.At(first,
		"Codex skips hooks in silence until you approve them, and these are new, changed, moved or turned off: "+strings.Join(slices.Compact(events), ", "),
		"start codex here, type /hooks, and approve them"))
}

// codexApproves reports whether a stored hash is that of a handler, as the host normalises it.
// With a key whose part in the hash isn't known, any approval counts.
func codexApproves(hash, event string, w Wired) bool {
	handler := map[string]json.RawMessage{"async": json.RawMessage("false"), "timeout": json.RawMessage("600")}
	brief := event == "session_end" || event == "interrupt"
	if brief {
		handler["timeout"] = json.RawMessage("1")
	}
	for _, member := range w.Node.Members() {
		switch key := member.Key(); {
		case key == "onFailure", key == "commandWindows", key == "timeout" && (brief || member.Num() < 1):
			return hash != ""
		case slices.Contains([]string{"type", "command", "timeout", "async", "statusMessage"}, key):
			handler[key] = json.RawMessage(member.Text())
		}
	}
	identity := []jsonedit.Member{Member("event_name", event), Member("hooks", []map[string]json.RawMessage{handler})}
	if w.Group.Get("matcher").Kind() == jsonedit.String && !slices.Contains([]string{"user_prompt_submit", "stop", "interrupt"}, event) {
		identity = append(identity, Member("matcher", w.Matcher))
	}
	return hash == fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(jsonedit.Canonical(jsonedit.ObjectOf(identity...)))))
}

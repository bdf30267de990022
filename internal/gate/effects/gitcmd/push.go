package gitcmd

import (
	"cmp"
	"slices"
	"strings"

	"github.com/harness/harness/internal/cmdline/shell"
	"github.com/harness/harness/internal/repo/git"
)

// refspecs returns what a push or a fetch names after the remote.
func (c *Call) refspecs() []shell.Word {
	return c.Parsed.Operands[min(1, len(c.Parsed.Operands)):]
}

// implyPushOptions adds the options that a refspec or a setting stands for, so
// that +main is judged as --force and :main as --delete.
func (c *Call) implyPushOptions() {
	imply := func(name string) { c.Parsed.Options = append(c.Parsed.Options, shell.Option{Name: name}) }
	refspecs := slices.Clone(c.refspecs())
	for key, value := range c.inlineConfig() {
		switch {
		case !strings.HasPrefix(key, "remote."):
		case strings.HasSuffix(key, ".mirror") && git.IsOn(string(value)):
			imply("mirror")
		case strings.HasSuffix(key, ".push"):
			refspecs = append(refspecs, value)
		}
	}

	for _, refspec := range refspecs {
		if strings.HasPrefix(string(refspec), "+") {
			imply("force")
		} else if isDeletion(string(refspec)) {
			imply(deletingRefspec)
		}
	}
}

// deletingRefspec is the implied option for a refspec with no source. It differs
// from --delete in leaving the other refspecs as they are.
const deletingRefspec = "delete:"

// remote returns the name of the remote that a push goes to.
func (c *Call) remote(repo git.Repo, config git.Config) (string, error) {
	if named, _ := c.Parsed.Value("repo"); cmp.Or(c.verb(), named) != "" {
		return string(cmp.Or(c.verb(), named)), nil
	}

	branch, err := repo.Branch()
	section := "branch." + branch
	return cmp.Or(config.Value(section+".pushRemote"), config.Value("remote.pushDefault"),
		config.Value(section+".remote"), "origin"), err
}

// asConfigured returns the push that a call stands for, if its remote is configured to mirror, force or delete. With
// remote.origin.push=+HEAD, git push stands for git push origin +HEAD.
func (c *Call) asConfigured(repo git.Repo, config git.Config) (shell.Expansion, error) {
	if !slices.ContainsFunc(config, isPushSetting) || c.Parsed.Has("mirror") {
		return shell.Expansion{}, nil
	}
	remote, err := c.remote(repo, config)
	configured := config.Values("remote." + remote + ".push")
	isHarmful := func(refspec string) bool { return strings.HasPrefix(refspec, "+") || isDeletion(refspec) }

	words := slices.Clone(c.Rest)
	switch {
	case git.IsOn(config.Value("remote." + remote + ".mirror")):
		words = slices.Insert(words, 0, "--mirror")
	case !slices.ContainsFunc(configured, isHarmful), c.Parsed.Has("all", "branches", "delete"):
	case len(c.refspecs()) > 0:
		for i := slices.Index(words, c.verb()) + 1; i < len(words); i++ {
			if slices.Contains(c.refspecs(), words[i]) {
				words[i] = forcedBy(configured, words[i])
			}
		}
	case !c.Parsed.Has("tags"):
		if c.verb() == "" {
			words = append(words, shell.Word(remote))
		}
		words = append(words, shell.Words(configured)...)
	}

	if slices.Equal(words, c.Rest) {
		return shell.Expansion{}, err
	}
	return shell.Expansion{Replaces: true, Args: c.withSubcommand(slices.Insert(words, 0, "push")...)}, err
}

func isPushSetting(setting git.Setting) bool {
	return shell.Word("remote.*.push").Matches(shell.Word(setting.Key)) || strings.HasSuffix(setting.Key, ".mirror")
}

func isDeletion(refspec string) bool { return len(refspec) > 1 && refspec[0] == ':' }

// forcedBy returns the forced refspec that a plain name stands for under some configured ones, or else the name. Git
// looks a name without a colon up among those.
func forcedBy(configured []string, name shell.Word) shell.Word {
	if strings.ContainsAny(string(name), "+:") {
		return name
	}

	for _, refspec := range configured {
		from, to, _ := strings.Cut(strings.TrimPrefix(refspec, "+"), ":")
		for _, ref := range []shell.Word{name, heads + name} {
			if !shell.Word(from).Matches(ref) || to == "" {
				continue
			}
			if !strings.HasPrefix(refspec, "+") {
				return name
			}
			return "+" + name + ":" + shell.Word(mapRef(from, to, string(ref)))
		}
	}
	return name
}

// mapRef returns where a refspec, whose sides may each have a wildcard, sends a ref that fits its source.
func mapRef(from, to, ref string) string {
	prefix, suffix, _ := strings.Cut(from, "*")
	return strings.Replace(to, "*", strings.TrimSuffix(strings.TrimPrefix(ref, prefix), suffix), 1)
}

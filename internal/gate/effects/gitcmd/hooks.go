package gitcmd

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/harness/harness/internal/cmdline/shell"
	"github.com/harness/harness/internal/lib/disk"
	"github.com/harness/harness/internal/repo/git"
)

const hooksPathKey = "core.hookspath"

// runHooks are the subcommands whose hooks can stop them.
const runHooks = " am cherry-pick commit merge pull push rebase revert "

// switchesOff reports whether a variable's value has a hook manager skip some hooks or all.
func switchesOff(variable string, value shell.Word) bool {
	isOff := slices.Contains([]string{"0", "false", "off"}, strings.ToLower(string(value)))
	switch variable {
	case "HUSKY", "LEFTHOOK", "HK":
		return isOff || !value.Known()
	case "SKIP", "PREK_SKIP", "PRE_COMMIT_ALLOW_NO_CONFIG", "HUSKY_SKIP_HOOKS", "LEFTHOOK_EXCLUDE", "LEFTHOOK_CONFIG",
		"OVERCOMMIT_DISABLE", "SKIP_SIMPLE_GIT_HOOKS", "HK_SKIP_STEPS", "HK_SKIP_HOOKS", "CAPTAINHOOK_SKIP_HOOKS":
		return value != "" && !isOff
	case "GIT_CONFIG_PARAMETERS":
		return strings.Contains(strings.ToLower(string(value)), hooksPathKey)
	}
	return false
}

// SkipsHooks returns the part of the call that keeps git's hooks from running on it, or "".
func (c *Call) SkipsHooks() string {
	if !listed(runHooks, c.Subcommand) || c.DryRun() {
		return ""
	}
	if c.Parsed.Has("no-verify") {
		return "--no-verify"
	}
	for _, variable := range slices.Sorted(maps.Keys(c.Env)) {
		if switchesOff(variable, c.Env[variable]) {
			return variable + "=" + c.Env[variable].String()
		}
	}
	config := c.inlineConfig()
	for _, key := range slices.Sorted(maps.Keys(config)) {
		if c.divertsHooks(key, config[key]) {
			return key + "=" + config[key].String()
		}
	}
	return ""
}

// divertsHooks reports whether a setting, with its key in lower case, takes the place of the hooks in force. Pointing
// git at the repository's own folder of hooks, where it has none in force, installs those.
func (c *Call) divertsHooks(key string, value shell.Word) bool {
	if key != hooksPathKey {
		return shell.Word("hook.*").Matches(shell.Word(key)) && (strings.HasSuffix(key, ".enabled") || value == "")
	}
	repo, top, _ := c.Checkout() // a repository that isn't known may have hooks
	if top == "" || !value.Known() || value == "" {
		return true
	}
	wanted, present := disk.Resolve(string(value.In(shell.Word(top)))), repo.HooksFolder(top)
	installs := disk.Holds(top, wanted) && git.HasHooks(wanted) && !git.HasHooks(present)
	return filepath.Clean(wanted) != present && !installs
}

// TurnsHooksOff reports whether the call changes the configuration so that the hooks in force no longer run.
func (c *Call) TurnsHooksOff() bool {
	if c.Subcommand != "config" {
		return false
	}
	if c.Parsed.Has("unset", "unset-all") || c.verb() == "unset" {
		isHooksPath := func(word shell.Word) bool { return strings.EqualFold(string(word), hooksPathKey) }
		return slices.ContainsFunc(c.Parsed.Operands, isHooksPath)
	}
	key, value, sets := c.setsConfig()
	return sets && c.Effect() != Inspects && c.divertsHooks(key, value)
}

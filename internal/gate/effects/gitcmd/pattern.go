package gitcmd

import (
	"cmp"
	"slices"
	"strings"

	"github.com/harness/harness/internal/cmdline/shell"
)

// Matches reports whether the call fits a pattern. The pattern's first word
// after git is the subcommand. Its options may be spelled in any way that git
// accepts and stand anywhere; its other words must occur in order.
func (c *Call) Matches(pattern shell.Pattern) bool {
	wanted, ok := Parse(&shell.Command{Args: pattern})
	switch {
	case !ok:
		return false
	case len(pattern) == 1:
		return true
	case !c.hasGlobalOptions(wanted):
		return false
	case len(wanted.global.Operands) == 0 && !wanted.global.Has("help", "version"):
		return true
	case !wanted.Subcommand.Matches(c.Subcommand):
		return false
	}

	for _, option := range wanted.Parsed.Options {
		if !slices.ContainsFunc(c.Parsed.Options, func(given shell.Option) bool {
			return shell.Word(spelling(option.Name)).Matches(shell.Word(spelling(given.Name))) &&
				(option.Value == "" || option.Value.Matches(given.Value))
		}) {
			return false
		}
	}
	return shell.InOrder(slices.DeleteFunc(slices.Clone(wanted.Parsed.Operands), c.isInMessage), c.Parsed.Operands)
}

// hasGlobalOptions reports whether the call has the options that a pattern puts before the subcommand. A setting counts
// however the line gives it.
func (c *Call) hasGlobalOptions(wanted *Call) bool {
	given := c.global.Options
	for key, value := range c.inlineConfig() {
		given = append(slices.Clip(given), shell.Option{Name: "c", Value: shell.Word(key) + "=" + value})
	}

	for _, option := range wanted.global.Options {
		if option.Name == "c" {
			key, value, hasValue := strings.Cut(string(option.Value), "=")
			if !hasValue {
				value = "*"
			}
			option.Value = shell.Word(strings.ToLower(cmp.Or(key, "*")) + "=" + value)
		}

		isGiven := slices.ContainsFunc(given, func(own shell.Option) bool {
			return own.Name == option.Name && (option.Value == "" || option.Value.Matches(own.Value))
		})
		if !isGiven && option.Name != "help" && option.Name != "version" {
			return false
		}
	}
	return true
}

// isInMessage reports whether a pattern's word with a wildcard, such as *WIP*, fits the message that the call is given.
func (c *Call) isInMessage(word shell.Word) bool {
	if !strings.Contains(string(word), "*") || word == "*" {
		return false
	}
	texts := c.Parsed.Values("message", "trailer")
	if slices.Contains(c.Parsed.Values("file"), "-") {
		texts = append(texts, c.Input)
	}
	return slices.ContainsFunc(texts, word.Matches)
}

// Without returns the call with the options that a pattern names left out, and
// whether it has any other.
func (c *Call) Without(pattern shell.Pattern) (rest *Call, others bool) {
	without := *c
	if named, ok := Parse(&shell.Command{Args: pattern}); ok {
		without.Parsed.Options = slices.DeleteFunc(slices.Clone(c.Parsed.Options), func(given shell.Option) bool {
			return named.names(given.Name)
		})
	}
	return &without, len(without.Parsed.Options) > 0
}

// names reports whether a call that stands for a pattern has an option.
func (c *Call) names(option string) bool {
	return slices.ContainsFunc(c.Parsed.Options, func(own shell.Option) bool {
		return shell.Word(spelling(own.Name)).Matches(shell.Word(spelling(option)))
	})
}

// spelling returns the name under which a pattern knows an option.
func spelling(name string) string {
	if name == deletingRefspec {
		return "delete"
	}
	return name
}

// ExcusedBy reports whether a pattern that the call matches names everything
// that makes it a loss: each harmful option and verb and, if it names one of the
// files or refs at stake, all of them.
func (l *Loss) ExcusedBy(pattern shell.Pattern) bool {
	allowed, ok := Parse(&shell.Command{Args: pattern})
	if !ok {
		return false
	}
	for _, name := range l.options {
		if !allowed.names(name) {
			return false
		}
	}

	named := func(word shell.Word) bool {
		return slices.ContainsFunc(allowed.Rest, func(own shell.Word) bool { return own.Matches(word) })
	}
	if slices.ContainsFunc(l.targets, named) {
		return !slices.ContainsFunc(l.targets, func(target shell.Word) bool { return !named(target) }) &&
			(l.verb == "--" || l.verb == "" || named(l.verb))
	}
	if l.verb != "" {
		return named(l.verb)
	}

	// Plain "git checkout" is about branches, and says nothing of overwriting files.
	return len(l.options) > 0 || allowed.Subcommand != "checkout"
}

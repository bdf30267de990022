package main

import (
	"io"
	"maps"
	"slices"

	"github.com/spf13/cobra"
)

// completionVerb stands in for cobra's own, which exits 0 on a shell that it doesn't know.
func completionVerb(root *cobra.Command) *cobra.Command {
	shells := map[string]func(io.Writer) error{
		"bash":       func(out io.Writer) error { return root.GenBashCompletionV2(out, true) },
		"fish":       func(out io.Writer) error { return root.GenFishCompletion(out, true) },
		"powershell": root.GenPowerShellCompletionWithDesc,
		"zsh":        root.GenZshCompletion,
	}
	return &cobra.Command{
		Use:       "completion bash|fish|powershell|zsh",
		Short:     "Print a shell's completion script",
		Example:   "  source <(harness completion bash)",
		ValidArgs: slices.Sorted(maps.Keys(shells)),
		Args:      cobra.MatchAll(cobra.ExactArgs(1), cobra.OnlyValidArgs),
		RunE:      func(verb *cobra.Command, args []string) error { return shells[args[0]](verb.OutOrStdout()) },
	}
}

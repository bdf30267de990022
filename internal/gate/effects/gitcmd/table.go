package gitcmd

import (
	"github.com/harness/harness/internal/cmdline/program"
	"github.com/harness/harness/internal/cmdline/shell"
	"github.com/harness/harness/internal/lib/fspath"
	"github.com/harness/harness/internal/repo/git"
)

// subcommand is a row of the table: all that is known of one or more of git's subcommands. A subcommand changes the
// repository and may change any file, unless its row says otherwise.
type subcommand struct {
	names  string
	traits traits
	// options are those that take a value or that a decision depends on. With one of opaque, a run that only inspects the
	// repository may still write files or run a program.
	options, opaque shell.Grammar
	files           FileUse

	// looks are the verbs with which a subcommand that can write only inspects. inspectsIf tells where it takes more than
	// a verb. Without either, a dry run inspects.
	looks      string
	inspectsIf func(*Call) bool
	// keepsContentIf is [Call.KeepsContent] for a run that does more than inspect.
	keepsContentIf func(*Call) bool
	loses          func(*judge, *Call) *Loss
	announces      func(*Call) git.Announced
	stages         func(*Call) (Selection, bool)
	unstages       func(c *Call, top fspath.Path) []fspath.Path
	sweeps         func(c *Call, repo git.Repo, top fspath.Path) ([]string, error)
	// runs returns the commands that the subcommand is told to run.
	runs func(*Call) shell.Expansion
}

type traits uint

const (
	// inspects marks a subcommand that never changes a repository.
	inspects traits = 1 << iota
	// makesFiles marks one that inspects, and writes files of its own naming or starts another program.
	makesFiles
	// runsHooks marks one that a hook can stop.
	runsHooks
	addsCommits
	mayConflict
	// movesHead marks one that takes HEAD and the work tree to another commit together.
	movesHead
	switchesBranch
	// commonWord marks a name that build tools and package managers have too.
	commonWord
	// external marks one that git doesn't ship, so that an alias can take its name.
	external
)

// FileUse is what a subcommand does with the files that it names.
type FileUse int

// The uses. ShowsObjects is for operands such as HEAD:a.go, and CopiesWithPatch holds only with --patch.
const (
	ShowsObjects FileUse = iota + 1
	ShowsOperands
	UsesFileOption
	Searches
	CopiesOperands
	CopiesWithPatch
	Overwrites
	Deletes
	Moves
	AppliesPatch
	ListsFiles
)

const (
	refFilters   = "contains? no-contains? merged? no-merged? points-at= sort= format= "
	mergeOptions = "s|strategy= X|strategy-option= S|gpg-sign? no-verify "
	fetchOptions = "f|force dry-run all p|prune P|prune-tags t|tags depth= deepen= shallow-since= shallow-exclude= " +
		"j|jobs= o|server-option= upload-pack= refmap= filter= negotiation-tip= "
	pathspecFile = "pathspec-from-file= "
	pickOptions  = mergeOptions + "m|message= F|file= squash no-commit abort continue"
	pushOptions  = "f|force force-with-lease? force-if-includes d|delete mirror prune n|dry-run all branches tags " +
		"follow-tags u|set-upstream repo= o|push-option= receive-pack= exec= recurse-submodules= no-verify"
)

var subcommands = []subcommand{
	{
		names: "status rev-parse rev-list merge-base merge-tree describe shortlog show-ref show-branch ls-tree help " +
			"check-attr check-ignore check-mailmap check-ref-format cherry column count-objects diff-files diff-index version " +
			"diff-pairs diff-tree fmt-merge-msg format-rev get-tar-commit-id last-modified name-rev patch-id range-diff repo " +
			"request-pull show-index stripspace url-parse var verify-commit verify-pack verify-tag whatchanged",
		traits: inspects,
	},
	{names: "diff", traits: inspects, options: "S= G=", files: CopiesOperands, loses: (*judge).reversedDiff},
	{names: "log", traits: inspects, options: "S= G= L= grep= author=", files: CopiesWithPatch},
	{names: "show cat-file", traits: inspects, files: ShowsObjects, loses: (*judge).shownOverFile},
	{names: "blame annotate", traits: inspects, files: ShowsOperands},
	{
		names: "grep", traits: inspects, files: Searches, opaque: "O|open-files-in-pager?",
		options: "e= f= l|name-only files-with-matches c|count q|quiet A= B= C= m= no-index no-exclude-standard",
	},
	{
		names: "ls-files", traits: inspects, files: ListsFiles, loses: (*judge).listedForDeletion,
		options: "o|others m|modified d|deleted u|unmerged x|exclude= X|exclude-from=",
	},
	{
		names: "archive", traits: inspects, options: "format= prefix= o|output= remote=", opaque: "exec=",
		loses: (*judge).unpackedArchive,
	},
	{names: "for-each-ref", traits: inspects, options: refFilters},
	{names: "ls-remote", traits: inspects, opaque: "upload-pack= exec="},
	{names: "fast-export", traits: inspects, opaque: "export-marks="},
	{names: "format-patch bugreport", traits: inspects | makesFiles},
	{names: "difftool", traits: inspects | makesFiles, options: "x|extcmd= t|tool="},

	{
		names: "add stage", traits: commonWord, options: "n|dry-run A|all u|update p|patch f|force chmod= " + pathspecFile,
		keepsContentIf: always, stages: (*Call).stagedByAdd,
	},
	{
		names: "am", traits: runsHooks | addsCommits | mayConflict | movesHead, options: "n|no-verify",
		inspectsIf: (*Call).showsCurrentPatch,
	},
	{
		names: "apply", traits: commonWord, files: AppliesPatch, inspectsIf: (*Call).checksPatch,
		options: "R|reverse check stat numstat summary apply cached index p= C= exclude= include= directory= whitespace=",
		opaque:  "build-fake-ancestor=",
	},
	{names: "bisect", looks: "log terms visualize view help", runs: (*Call).runByBisect},
	{
		names: "branch", inspectsIf: (*Call).listsBranches, keepsContentIf: (*Call).namesOnlyHead,
		loses: (*judge).branch, announces: (*Call).deletesRefs,
		options: "d|delete D m|move M c|copy C f|force l|list r|remotes a|all v|verbose show-current u|set-upstream-to= " +
			"unset-upstream edit-description t|track? color? column? abbrev? " + refFilters,
	},
	{names: "bundle", traits: makesFiles, looks: "verify list-heads create"},
	{
		names: "checkout", traits: switchesBranch | movesHead, files: Overwrites, keepsContentIf: (*Call).branchesOffHead,
		loses: (*judge).checkout, sweeps: (*Call).takenFromSource,
		options: "f|force b= B= orphan= p|patch 2|ours 3|theirs m|merge conflict= d|detach t|track? q|quiet " + pathspecFile,
	},
	{names: "checkout-index", options: "f|force a|all prefix= temp stage= stdin", loses: (*judge).checkoutIndex},
	{names: "cherry-pick revert", traits: runsHooks | addsCommits | mayConflict | movesHead, options: pickOptions},
	{
		names: "clean", traits: commonWord, files: Deletes, loses: (*judge).clean,
		options: "n|dry-run f|force i|interactive e|exclude= q|quiet d x X",
	},
	{
		names: "commit", traits: runsHooks | addsCommits, keepsContentIf: always, stages: (*Call).stagedByCommit,
		announces: (*Call).amends,
		options: "dry-run a|all amend m|message= F|file= C|reuse-message= c|reedit-message= t|template= author= date= " +
			"fixup= squash= cleanup= trailer= S|gpg-sign? u|untracked-files? n|no-verify " + pathspecFile,
	},
	{names: "commit-graph", looks: "verify list exists"},
	{
		names: "config", traits: commonWord, files: UsesFileOption, inspectsIf: (*Call).readsConfig,
		keepsContentIf: (*Call).keepsPushTargets,
		options: "get get-all get-regexp get-urlmatch get-color get-colorbool l|list add replace-all unset unset-all " +
			"rename-section remove-section e|edit f|file= blob= t|type= default= comment= value= global",
	},
	{
		names: "fetch", traits: commonWord, options: fetchOptions, keepsContentIf: (*Call).fetchesNoRef,
		loses: (*judge).fetch,
	},
	{names: "filter-branch filter-repo", loses: (*judge).filter},
	{names: "fsck", options: "lost-found", inspectsIf: (*Call).savesNoObject},
	{names: "gc", options: "prune?", keepsContentIf: always, loses: (*judge).gc},
	{names: "hash-object", options: "w t= path=", inspectsIf: (*Call).savesNoObject},
	{names: "history", options: "n|dry-run update-refs= empty=", loses: (*judge).history, announces: (*Call).rewrites},
	{names: "init", traits: commonWord},
	{names: "interpret-trailers", options: "in-place trailer=", inspectsIf: (*Call).printsTrailers},
	{names: "lfs", traits: external, looks: "ls-files status env version locks"},
	{names: "merge", traits: runsHooks | mayConflict | movesHead, options: pickOptions},
	{names: "mv", options: "f|force n|dry-run", files: Moves, loses: (*judge).forcedFiles},
	{names: "notes", options: "ref= m|message= F|file=", inspectsIf: (*Call).readsNotes, keepsContentIf: always},
	{names: "prune", traits: commonWord, options: "n|dry-run expire=", loses: (*judge).prune},
	{
		names: "pull", traits: runsHooks | mayConflict | movesHead | commonWord,
		options: fetchOptions + mergeOptions + "r|rebase?", loses: (*judge).fetch, announces: (*Call).rebases,
	},
	{names: "push", traits: runsHooks | commonWord, options: pushOptions, keepsContentIf: always, loses: (*judge).push},
	{names: "read-tree", options: "reset u m n|dry-run prefix= index-output=", loses: (*judge).readTree},
	{
		names: "rebase", traits: runsHooks | mayConflict | movesHead, inspectsIf: (*Call).showsCurrentPatch,
		loses: (*judge).rebase, announces: (*Call).rewrites, runs: (*Call).runByRebase,
		options: mergeOptions +
			"onto= x|exec= C= whitespace= empty= r|rebase-merges? root continue abort skip quit show-current-patch",
	},
	{
		names: "reflog", options: "n|dry-run expire= expire-unreachable=", inspectsIf: (*Call).readsReflog,
		loses: (*judge).reflog,
	},
	{names: "refs", options: "message= dry-run ref-format=", looks: "verify list exists", loses: (*judge).refsVerb},
	{names: "remote", options: "n|dry-run t= m= mirror?", inspectsIf: (*Call).readsRemotes, keepsContentIf: always},
	{names: "replace", inspectsIf: (*Call).listsReplacements},
	{names: "rerere", looks: "status diff remaining"},
	{
		names: "reset", options: "hard soft mixed merge keep p|patch q|quiet " + pathspecFile,
		loses: (*judge).reset, announces: (*Call).undoes, unstages: (*Call).unstagedByReset,
	},
	{
		names: "restore", files: Overwrites, loses: (*judge).restore, sweeps: (*Call).takenFromSource,
		unstages: (*Call).unstagedByName,
		options:  "s|source= S|staged W|worktree p|patch 2|ours 3|theirs m|merge conflict= q|quiet " + pathspecFile,
	},
	{
		names: "rm", traits: commonWord, options: "f|force n|dry-run cached r q|quiet " + pathspecFile, files: Deletes,
		loses: (*judge).forcedFiles, sweeps: (*Call).removed, unstages: (*Call).unstagedByName,
	},
	{names: "send-pack", options: pushOptions, loses: (*judge).push},
	{
		names: "sparse-checkout", options: "f|force n|dry-run cone no-cone stdin", looks: "list check-rules",
		loses: (*judge).sparseCheckout, sweeps: (*Call).leftOutOfSparseCheckout,
	},
	{
		names: "stash", traits: mayConflict, inspectsIf: (*Call).listsStashes, loses: (*judge).stash,
		announces: (*Call).dropsStashes, sweeps: (*Call).stashed,
		options: "m|message= q|quiet k|keep-index p|patch S|staged u|include-untracked a|all " + pathspecFile,
	},
	{
		names: "submodule", options: "f|force", inspectsIf: (*Call).readsSubmodules, loses: (*judge).submodule,
		runs: (*Call).runInSubmodules,
	},
	{
		names: "subtree", traits: external, options: "P|prefix= m|message= b|branch= annotate= onto=",
		keepsContentIf: (*Call).pushesSubtree, runs: (*Call).runBySubtree,
	},
	{
		names: "switch", traits: switchesBranch | movesHead, keepsContentIf: (*Call).branchesOffHead,
		loses:   (*judge).switchBranch,
		options: "f|force discard-changes c|create= C|force-create= orphan= d|detach m|merge conflict= t|track?",
	},
	{names: "symbolic-ref", options: "d|delete m=", inspectsIf: (*Call).readsSymbolicRef},
	{
		names: "tag", traits: commonWord, inspectsIf: (*Call).listsTags, keepsContentIf: (*Call).namesOnlyHead,
		loses: (*judge).tag, announces: (*Call).deletesRefs,
		options: "d|delete f|force l|list n? v|verify a|annotate s|sign m|message= F|file= u|local-user= " +
			"cleanup= column? color? " + refFilters,
	},
	{names: "update-index", stages: (*Call).stagedByUpdateIndex},
	{names: "update-ref", options: "d m= stdin", loses: (*judge).updateRef, announces: (*Call).deletesRefs},
	{
		names: "worktree", options: "f|force b= B= n|dry-run reason= expire=", inspectsIf: (*Call).listsWorktrees,
		loses: (*judge).worktree,
	},
	{names: "backfill clone commit-tree fast-import index-pack maintenance merge-file mergetool mktag mktree " +
		"pack-objects pack-refs repack replay unpack-objects write-tree"},
}

func always(*Call) bool { return true }

// unknownSubcommand is the row of a name that the table lacks, such as an alias.
var unknownSubcommand = subcommand{traits: external}

func subcommandNamed(name shell.Word) *subcommand {
	for i := range subcommands {
		if program.Lists(subcommands[i].names, string(name)) {
			return &subcommands[i]
		}
	}
	return &unknownSubcommand
}

package gitcmd

import (
	"strings"

	"github.com/harness/harness/internal/cmdline/shell"
)

// inspecting are the subcommands that never change a repository. Some write an
// output file, as a redirect would.
const inspecting = " annotate archive blame bugreport cat-file check-attr check-ignore check-mailmap " +
	"check-ref-format cherry column count-objects describe diff diff-files diff-index diff-pairs diff-tree difftool " +
	"fast-export fmt-merge-msg for-each-ref format-patch format-rev get-tar-commit-id grep help last-modified log " +
	"ls-files ls-remote ls-tree merge-base merge-tree name-rev patch-id range-diff repo request-pull rev-list " +
	"rev-parse shortlog show show-branch show-index show-ref status stripspace url-parse var verify-commit " +
	"verify-pack verify-tag version whatchanged "

// changing are git's other subcommands. Some have modes that only inspect.
const changing = " add am apply backfill bisect branch bundle checkout checkout-index cherry-pick clean clone commit " +
	"commit-graph commit-tree config fast-import fetch filter-branch filter-repo fsck gc hash-object history " +
	"index-pack init interpret-trailers maintenance merge merge-file mergetool mktag mktree mv notes pack-objects " +
	"pack-refs prune pull push read-tree rebase reflog refs remote repack replace replay rerere reset restore revert " +
	"rm send-pack sparse-checkout stage stash submodule switch symbolic-ref tag unpack-objects update-index " +
	"update-ref worktree write-tree "

func listed(list string, word shell.Word) bool {
	return word != "" && !strings.Contains(string(word), " ") && strings.Contains(list, " "+string(word)+" ")
}

// isBuiltin reports whether git knows the subcommand, so that no alias can take its name.
func isBuiltin(subcommand shell.Word) bool {
	return listed(inspecting, subcommand) || listed(changing, subcommand)
}

const (
	refFilters   = "contains? no-contains? merged? no-merged? points-at= sort= format= "
	mergeOptions = "s|strategy= X|strategy-option= S|gpg-sign? no-verify "
	fetchOptions = "f|force dry-run all p|prune P|prune-tags t|tags depth= deepen= shallow-since= shallow-exclude= " +
		"j|jobs= o|server-option= upload-pack= refmap= filter= negotiation-tip= "
	pathspecFile = "pathspec-from-file= "
)

// grammar returns the options of a subcommand that take a value or that a
// decision depends on.
func grammar(subcommand shell.Word) shell.Grammar {
	switch subcommand {
	case "add", "stage":
		return "n|dry-run A|all u|update p|patch f|force chmod= " + pathspecFile
	case "am":
		return "n|no-verify"
	case "apply":
		return "R|reverse check stat numstat summary apply cached index p= C= exclude= include= directory= whitespace="
	case "archive":
		return "format= prefix= o|output= remote="
	case "branch":
		return "d|delete D m|move M c|copy C f|force l|list r|remotes a|all v|verbose show-current u|set-upstream-to= " +
			"unset-upstream edit-description t|track? color? column? abbrev? " + refFilters
	case "checkout":
		return "f|force b= B= orphan= p|patch 2|ours 3|theirs m|merge conflict= d|detach t|track? q|quiet " + pathspecFile
	case "checkout-index":
		return "f|force a|all prefix= temp stage= stdin"
	case "clean":
		return "n|dry-run f|force i|interactive e|exclude= q|quiet d x X"
	case "commit":
		return "dry-run a|all amend m|message= F|file= C|reuse-message= c|reedit-message= t|template= author= date= fixup= " +
			"squash= cleanup= trailer= S|gpg-sign? u|untracked-files? n|no-verify " + pathspecFile
	case "config":
		return "get get-all get-regexp get-urlmatch get-color get-colorbool l|list add replace-all unset unset-all " +
			"rename-section remove-section e|edit f|file= blob= t|type= default= comment= value= global"
	case "difftool":
		return "x|extcmd= t|tool="
	case "for-each-ref":
		return refFilters
	case "ls-files":
		return "o|others m|modified x|exclude= X|exclude-from="
	case "fetch":
		return fetchOptions
	case "pull":
		return fetchOptions + mergeOptions + "r|rebase?"
	case "fsck":
		return "lost-found"
	case "gc":
		return "prune?"
	case "hash-object":
		return "w t= path="
	case "history":
		return "n|dry-run update-refs= empty="
	case "interpret-trailers":
		return "in-place trailer="
	case "merge", "cherry-pick", "revert":
		return mergeOptions + "m|message= F|file= squash no-commit abort continue"
	case "mv":
		return "f|force n|dry-run"
	case "notes":
		return "ref= m|message= F|file="
	case "prune":
		return "n|dry-run expire="
	case "push", "send-pack":
		return "f|force force-with-lease? force-if-includes d|delete mirror prune n|dry-run all branches tags follow-tags " +
			"u|set-upstream repo= o|push-option= receive-pack= exec= recurse-submodules= no-verify"
	case "read-tree":
		return "reset u m n|dry-run prefix= index-output="
	case "rebase":
		return mergeOptions +
			"onto= x|exec= C= whitespace= empty= r|rebase-merges? root continue abort skip quit show-current-patch"
	case "reflog":
		return "n|dry-run expire= expire-unreachable="
	case "refs":
		return "message= dry-run ref-format="
	case "remote":
		return "n|dry-run t= m="
	case "reset":
		return "hard soft mixed merge keep p|patch q|quiet " + pathspecFile
	case "restore":
		return "s|source= S|staged W|worktree p|patch 2|ours 3|theirs m|merge conflict= q|quiet " + pathspecFile
	case "rm":
		return "f|force n|dry-run cached r q|quiet " + pathspecFile
	case "sparse-checkout":
		return "f|force n|dry-run cone no-cone stdin"
	case "stash":
		return "m|message= q|quiet k|keep-index p|patch S|staged u|include-untracked a|all " + pathspecFile
	case "submodule":
		return "f|force"
	case "switch":
		return "f|force discard-changes c|create= C|force-create= orphan= d|detach m|merge conflict= t|track?"
	case "symbolic-ref":
		return "d|delete m="
	case "tag":
		return "d|delete f|force l|list n? v|verify a|annotate s|sign m|message= F|file= u|local-user= " +
			"cleanup= column? color? " + refFilters
	case "update-ref":
		return "d m= stdin"
	case "worktree":
		return "f|force b= B= n|dry-run reason= expire="
	}
	return ""
}

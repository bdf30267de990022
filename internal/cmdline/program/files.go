package program

// This file has the shell's own commands, and the programs that work on files. Where GNU's and BSD's versions differ,
// an option is listed as a switch, so that no file is taken for its value.

const (
	coreutil = Transparent | GNU
	builtin  = Transparent | Builtin
)

var builtins = []Program{
	{Names: "cd true false : test [", Traits: builtin, Prints: Nothing},
	{Names: "set", Traits: builtin | ListsVariables, Prints: Nothing},
	{Names: "export", Traits: builtin | ListsVariables, Prints: Nothing, Options: "p"},
	{Names: "declare", Traits: builtin | ListsVariables, Options: "p x"},
	{Names: "echo", Traits: builtin | GNU, Prints: Words},
	{Names: "printf", Traits: builtin | GNU | LeadingOptions, Prints: Formatted, Options: "v="},
	{Names: "pwd", Traits: builtin, Prints: WorkDir},
	{Names: "type whence", Traits: builtin, Prints: Operand},
	{Names: "read", Traits: builtin | KeepsLines},
	{Names: "alias break continue disown exit getopts local popd pushd readonly return shift shopt " +
		"ulimit umask unset wait", Traits: builtin},
	{Names: "hash", Traits: builtin, Opaque: "p="},
	{Names: "mapfile readarray", Traits: builtin, Opaque: "C="},
	{Names: "kill", Traits: Builtin},
	{Names: "eval", Traits: builtin, Runs: Eval},
	{Names: "trap", Traits: builtin, Runs: Trap},
	{Names: "source .", Traits: Builtin | CommonWord, Runs: Source, Language: Shell, Operands: Copy},
}

const (
	searchOptions = "m|max-count= A|after-context= B|before-context= C|context= " +
		"l|files-with-matches files-without-match c|count q|quiet "
	queryOptions = "indent= o|output-format= p|input-format="
)

var readers = []Program{
	{Names: "cat", Traits: coreutil | Pages, Operands: Show, Prints: Contents},
	{Names: "nl", Traits: coreutil | Pages, Operands: Show, Options: "b= d= f= h= i= l= n= s= v= w="},
	{Names: "more more.com", Traits: Transparent | Pages, Operands: Show},
	{Names: "fc", Traits: CommonWord, Operands: Show},
	{Names: "less", Traits: Transparent | Pages, Operands: Show, Writes: "o|log-file= O|LOG-FILE="},
	{Names: "bat batcat", Traits: Pages, Operands: Show, Options: "l|language= r|line-range="},
	{Names: "head tail", Traits: coreutil | PagesPart | KeepsLines, Operands: Show, Options: "n|lines= c|bytes="},
	{Names: "tac comm", Traits: coreutil, Operands: Show},
	{Names: "strings hexdump hd rev zcat gzcat bzcat column", Traits: Transparent, Operands: Show},
	{Names: "most zless xzcat colordiff sdiff", Operands: Show, Writes: "o|output="},
	{Names: "od", Traits: coreutil, Operands: Show, Options: "A= j= N= t="},
	{Names: "fold fmt", Traits: coreutil, Operands: Show, Options: "w|width="},
	{Names: "expand unexpand pr join", Traits: coreutil, Operands: Show},
	{Names: "paste", Traits: coreutil, Operands: Show, Options: "d|delimiters="},
	{Names: "cut", Traits: coreutil, Operands: Show, Options: "d|delimiter= f|fields= c|characters= b|bytes="},
	{
		Names: "base64 base32 basenc", Traits: coreutil, Operands: Show, Options: "w|wrap=", Shows: "i? input=",
		Writes: "o|output=",
	},
	{Names: "iconv", Traits: Transparent, Operands: Show, Options: "f|from-code= t|to-code=", Writes: "o|output="},
	{Names: "shuf", Traits: coreutil, Operands: Show, Options: "n|head-count= i|input-range=", Writes: "o|output="},
	{
		Names: "sort", Traits: coreutil | KeepsLines, Operands: Show, Options: "k|key= t|field-separator= S|buffer-size=",
		Shows: "files0-from=", Writes: "o|output=", Opaque: "compress-program= T|temporary-directory=",
	},
	{Names: "uniq", Traits: coreutil | KeepsLines, Reader: Filter, Options: "f|skip-fields= s|skip-chars= w|check-chars="},
	{
		Names: "xxd", Traits: Transparent | SingleDash, Reader: Filter,
		Options: "c= cols= g= groupsize= l= len= n= name= o= off= offset= s= seek= skip= R=",
	},
	{
		Names: "diff", Traits: coreutil, Operands: Show, Options: "U= I|ignore-matching-lines= label=",
		Quiet: "q|brief", Shows: "from-file= to-file=", Recursive: "r|recursive", Excludes: "x|exclude=",
	},
	{
		Names: "sed", Traits: coreutil | ScriptFirst | PagesPart, Reader: Sed, Operands: Show,
		Script: "e|expression=", ScriptFile: "f|file=", InPlace: "i|in-place? I?", Opaque: "l|line-length=",
	},
	{
		Names: "awk gawk mawk nawk", Traits: Transparent | ScriptFirst, Reader: Awk, Operands: Show,
		Options: "v|assign= F|field-separator=", Script: "e|source=", ScriptFile: "f|file= E|exec=",
		Opaque: "i|include= l|load= o|pretty-print? p|profile? d|dump-variables? D|debug? W=",
	},
	{
		Names: "jq", Traits: Transparent | ScriptFirst, Reader: Query, Operands: Show, Options: queryOptions,
		ScriptFile: "f|from-file=",
	},
	{
		Names: "yq", Traits: ScriptFirst | ScriptOptional, Reader: Query, Operands: Show, Options: queryOptions,
		Verbs: "e eval ea eval-all", ScriptFile: "from-file=", InPlace: "i|inplace in-place",
	},
	{
		Names: "grep egrep fgrep zgrep", Traits: coreutil | ScriptFirst, Reader: Search,
		Options: searchOptions + "L|files-without-match include=", Script: "e|regexp=", ScriptFile: "f|file=",
		Recursive: "r|recursive R|dereference-recursive d|directories=", Excludes: "exclude= exclude-dir=",
	},
	{
		Names: "rg", Traits: Transparent | ScriptFirst | Sweeps, Reader: Search, Script: "e|regexp=", ScriptFile: "f|file=",
		Options: searchOptions + "g|glob= iglob= t|type= T|type-not= r|replace= j|threads= M|max-columns= " +
			"max-depth= color= sort= files .|hidden no-ignore u|unrestricted",
		Opaque: "pre= hostname-bin=",
	},
	{
		Names: "ag ack", Traits: ScriptFirst | Sweeps, Reader: Search,
		Options: searchOptions + "type= hidden u|unrestricted",
	},
	{Names: "findstr", Traits: Transparent | MatchesWildcards, Reader: Findstr},
	{Names: "ls", Traits: coreutil, Reader: Ls, Prints: FileNames, Options: "a|all A|almost-all"},
	{
		Names: "find", Traits: coreutil | SingleDash, Reader: Find, Prints: FileNames,
		Options: "name iname path ipath regex type size empty mtime mmin newer perm maxdepth mindepth not and or prune " +
			"print print0 printf delete exec execdir",
	},
	{
		Names: "fd fdfind", Traits: Transparent, Reader: Fd, Prints: FileNames, Excludes: "E|exclude=",
		Options: "e|extension= t|type= d|max-depth= g|glob H|hidden I|no-ignore u|unrestricted p|full-path S|size= " +
			"changed-within= changed-before=",
	},
	{Names: "which realpath readlink", Traits: Transparent, Prints: Operand},
	{Names: "dirname", Traits: Transparent, Prints: ParentDir},
	{Names: "sleep", Traits: Transparent, Prints: Nothing},
	{Names: "tree", Traits: Transparent, Writes: "o=", Opaque: "R"},
	{Names: "file", Traits: Transparent, Shows: "f|files-from=", Opaque: "C|compile p|preserve-date"},
	{Names: "date", Traits: coreutil, Options: "d|date= r|reference=", Shows: "f|file=", Opaque: "s|set="},
	{Names: "basename cmp df du expr id nproc seq stat tr uname whoami", Traits: coreutil, Shows: "files0-from="},
	{Names: "cksum md5sum sha1sum sha256sum sha512sum wc", Traits: coreutil | Counts, Shows: "files0-from="},
	{Names: "shasum", Traits: Transparent | Counts},
	{Names: "printenv", Traits: coreutil | ListsVariables, Options: "0|null"},
	{Names: "free hostname pgrep ps sw_vers systeminfo tasklist uptime where whereis", Traits: Transparent},
	{Names: "lsof", Traits: Transparent, Opaque: "D="},
	{Names: "gofmt", Traits: Transparent | SingleDash, Options: "r=", Opaque: "w cpuprofile="},
}

const (
	targetOptions = "t|target-directory= T|no-target-directory S|suffix= f|force "
	sparesTarget  = "n|no-clobber backup? update?"
)

var writers = []Program{
	{Names: "rm", Traits: coreutil, Operands: Write | Delete, Options: "f|force", Recursive: "r|recursive R|recursive"},
	{Names: "unlink", Traits: coreutil, Operands: Write | Delete},
	{Names: "rmdir", Traits: coreutil | OnlyDirs, Operands: Write | Delete},
	{Names: "trash trash-put", Traits: Transparent | Sweeps | Trashes, Operands: Write | Delete},
	{Names: "rimraf del-cli premove", Traits: Transparent | Sweeps, Operands: Write | Delete},
	{Names: "shred", Traits: coreutil | Wipes, Operands: Write, Options: "s|size= n|iterations=", Removes: "u|remove"},
	{Names: "truncate", Traits: coreutil | Wipes, Operands: Write, Options: "s|size= r|reference="},
	{Names: "mkdir", Traits: coreutil | OnlyDirs, Operands: Write, Prints: Nothing, Options: "m|mode="},
	{Names: "mktemp", Traits: GNU, Prints: TempName, Options: "t= p|tmpdir="},
	{Names: "touch", Traits: coreutil | SetsAttributes, Operands: Write, Options: "d|date= r|reference= t="},
	{
		Names: "tee sponge", Traits: coreutil | WritesInput | KeepsLines, Operands: Write, Prints: Input,
		Appends: "a|append",
	},
	{
		Names: "chmod", Traits: coreutil | ScriptFirst | SetsAttributes, Operands: Write, Options: "f|force",
		Recursive: "R|recursive",
		// A mode may look like an option, as -x does.
		Script: "r w x X s t reference=",
	},
	{
		Names: "chown chgrp chattr", Traits: coreutil | ScriptFirst | SetsAttributes, Operands: Write, Options: "f|force",
		Script: "reference=", Recursive: "R|recursive",
	},
	{Names: "dos2unix unix2dos", Traits: Transparent, Operands: Write},
	{Names: "gzip bzip2 xz zstd", Operands: Copy | Write},
	{Names: "vi vim nvim vimdiff nano ed ex emacs", Operands: Show | Write, Options: "c= u="},
	{Names: "view", Traits: CommonWord, Operands: Show | Write, Options: "c= u="},

	{
		Names: "cp", Traits: coreutil | Sweeps, Reader: Transfer, Operands: Copy, Options: targetOptions + sparesTarget,
		Recursive: "r|recursive R|recursive", Excludes: "exclude=",
	},
	{
		Names: "mv", Traits: coreutil | Sweeps, Reader: Transfer, Operands: Copy | Write | Delete,
		Options: targetOptions + sparesTarget,
	},
	{Names: "ln", Traits: GNU, Reader: Transfer, Operands: Copy, Options: targetOptions + "n|no-target-directory"},
	{
		Names: "install", Traits: GNU | CommonWord | Sweeps, Reader: Transfer, Operands: Copy,
		Options: targetOptions + "m|mode= o|owner= g|group=",
	},
	{Names: "scp", Traits: Sweeps, Reader: Transfer, Operands: Copy, Options: "r c= D= F= i= J= l= o= P= S= X="},
	{
		Names: "rsync", Traits: Sweeps, Reader: Rsync, Operands: Copy, Excludes: "exclude=", DryRun: "n|dry-run list-only",
		Options: "e|rsh= include= f|filter= exclude-from=",
	},
	{Names: "xcopy", Traits: Transparent | Sweeps | MatchesWildcards, Reader: Xcopy},
	{Names: "robocopy", Traits: Transparent | Sweeps | MatchesWildcards, Reader: Robocopy},
	{Names: "dd", Traits: GNU, Reader: Dd},
	{
		Names: "tar bsdtar gnutar", Traits: GNU, Reader: Tar, Chdir: "C|directory=", Excludes: "exclude=",
		Options: "c|create r|append x|extract z|gzip v|verbose f|file= O|to-stdout k|keep-old-files",
	},
	{Names: "zip", Traits: ScriptFirst, Reader: Zip, Operands: Copy, Recursive: "r|recursive", Excludes: "x|exclude="},
	{
		Names: "patch", Traits: GNU | CommonWord, Reader: Patch, Operands: Write, Options: "p|strip= R|reverse",
		Reads: "i|input=", Writes: "o|output=", Chdir: "d|directory=", DryRun: "dry-run C|check",
	},
	{Names: "apply_patch applypatch", Reader: Patch},
	{
		Names: "curl", Reader: Curl, Reads: "T|upload-file=", Writes: "o|output=",
		Options: "d|data= data-ascii= data-binary= data-urlencode= json= F|form= H|header= X|request= u|user= s|silent " +
			"S|show-error L|location f|fail",
	},
	{Names: "wget", Reads: "post-file=", Writes: "O|output-document="},
	{Names: "openssl", Traits: SingleDash, Shows: "in=", Writes: "out= keyout="},
}

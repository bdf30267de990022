package access

import (
	"strings"

	"github.com/harness/harness/internal/cmdline/shell"
	"github.com/harness/harness/internal/lib/disk"
	"github.com/harness/harness/internal/lib/patch"
)

// patch adds the files of a patch that the line holds, or that is in a file which it names.
func (u *use) patch(redirects []shell.Redirect) {
	args, dir := u.command.Args[1:], u.dir
	var sources []shell.Word
	switch program := u.command.Tool(); {
	case program == "apply_patch", program == "applypatch":
	case program == "patch":
		parsed := shell.Grammar("i|input= o|output= p|strip= d|directory=").Parse(args)
		if named, ok := parsed.Value("directory"); ok {
			dir = named.In(dir)
		}
		sources = parsed.Values("input")
	case program == "git" && len(args) > 0 && args[0] == "apply" &&
		!shell.Grammar("").Parse(args).Has("check", "stat", "numstat", "cached"):
		sources = shell.Grammar("").Parse(args[1:]).Operands
	default:
		return
	}
	for _, redirect := range redirects {
		if !redirect.Write && redirect.Position == u.position {
			sources = append(sources, redirect.Path)
		}
	}
	texts := append([]shell.Word{u.command.Input}, args...)
	for _, source := range sources {
		content, _ := disk.Read(string(source.In(dir)), 16<<20) // what can't be read names nothing
		texts = append(texts, shell.Word(content))
	}
	for _, text := range texts {
		for _, file := range patch.Files(string(text)) {
			u.addLike(OfPatch(file), shell.Word(file.Path).In(dir))
		}
	}
}

// OfPatch returns what a patch does to one of its files, without the path.
func OfPatch(file patch.File) Access {
	if file.Deleted {
		return Access{Kind: Write | Delete}
	}
	return Access{
		Kind:      Write,
		Text:      shell.Word(strings.Join(file.Added, "\n")),
		Removed:   strings.Join(file.Removed, "\n"),
		KeepsRest: !file.IsWhole,
	}
}

package powershell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/harness/harness/internal/cmdline/translated"
)

// This file has the cmdlets that work on files.

// namedPaths returns the paths that a cmdlet's own words name.
func (u use) namedPaths() []*syntax.Word {
	form := translated.Path
	if u.has("force") {
		form = translated.ForcedPath
	}
	return append(u.as(form, u.values["path"]...), u.as(translated.LiteralPath, u.values["literalpath"]...)...)
}

// paths returns those that a cmdlet works on: what its words name and its filters leave, or else what is piped into it.
func (u use) paths() []*syntax.Word {
	switch named := u.namedPaths(); {
	case len(named) == 0 && u.input != nil:
		return u.as(translated.Path, u.piped())
	case len(named) > 0 && (u.has("filter") || u.has("include") || u.has("exclude")):
		return u.as(translated.Lines, outputOf(u.Helper(u.find())))
	default:
		return named
	}
}

// withOptions returns a program, and the option for each switch that is given.
func (u use) withOptions(program string, switchesAndOptions ...string) string {
	for pair := range slices.Chunk(switchesAndOptions, 2) {
		if u.has(pair[0]) {
			program += " " + pair[1]
		}
	}
	return program
}

func (u use) show() stage {
	// Only the program of that name takes text from a pipe.
	if u.is("cat") && len(u.words) == 0 && u.input != nil && u.input.holds != files {
		return running("cat")
	}
	if u.has("totalcount") || u.has("tail") {
		return running("head", u.paths()...)
	}
	return running("cat", u.paths()...)
}

func (u use) hash() stage { return running("sha256sum", u.paths()...) }

func (u use) clear() stage { return running("truncate -s 0", u.paths()...) }

func (u use) remove() stage {
	if u.input != nil && u.input.listing != nil && u.input.listing.hasOnlyFolders && !u.has("recurse") {
		return running("rmdir", u.paths()...)
	}
	return running(u.withOptions("rm", "recurse", "-r", "force", "-f"), u.paths()...)
}

func (u use) copy() stage { return u.transfer(u.withOptions("cp", "recurse", "-r")) }

// move leaves a file that is in the way, unless it is forced.
func (u use) move() stage {
	if u.has("force") {
		return u.transfer("mv")
	}
	return u.transfer("mv -n")
}

func (u use) transfer(program string) stage {
	// With a pipe, the only word without a name is the destination.
	if u.input != nil && !u.has("destination") && len(u.values["path"]) == 1 {
		u.values["destination"], u.values["path"] = u.values["path"], nil
	}
	destination := translated.Fixed(".")
	if u.has("destination") {
		destination = u.as(translated.LiteralPath, u.values["destination"][0])
	}
	return running(program, append(u.paths(), destination...)...)
}

func (u use) rename() stage {
	paths := u.paths()
	if len(paths) == 0 || !u.has("newname") {
		u.Unread = append(u.Unread, u.source())
		return u.inert()
	}
	return stage{statement: u.Rename(paths[0], u.values["newname"][0].node().Parts)}
}

func (u use) zip() stage {
	return running("zip -r", append(u.as(translated.LiteralPath, u.values["destinationpath"]...), u.paths()...)...)
}

func (u use) write() stage {
	program := "tee"
	if u.is("add-content ac") || u.has("append") || u.has("noclobber") {
		program = "tee -a"
	}
	return stage{statement: u.writing(program, u.namedPaths(), u.values["value"]...)}
}

// writing returns a program that is fed some values, or else the pipe.
func (p *parser) writing(program string, paths []*syntax.Word, values ...word) *syntax.Stmt {
	command := translated.Run(program, paths...)
	if len(values) == 0 {
		return command
	}
	return translated.Join(p.print(values...), syntax.Pipe, command)
}

// newPaths returns what New-Item makes.
func (u use) newPaths() []*syntax.Word {
	paths := slices.Concat(u.values["path"], u.values["literalpath"])
	if len(paths) == 0 && u.input != nil && !u.has("name") {
		return u.as(translated.LiteralPath, u.piped())
	}
	if u.has("name") {
		folder := append(paths, literal("."))[0]
		paths = []word{concatenated("/", folder, u.values["name"][0])}
	}
	return u.as(translated.LiteralPath, paths...)
}

// create replaces a file that is there only if it is forced. It gives what it has made.
func (u use) create() stage {
	paths, value := u.newPaths(), u.values["value"]
	var made *syntax.Stmt
	switch kind := u.text("itemtype"); {
	case strings.HasPrefix(kind, "d"), u.is("mkdir md"):
		made = translated.Run("mkdir", paths...)
	case kind != "" && !strings.HasPrefix(kind, "f"):
		made = translated.Run("ln -s", append(u.as(translated.LiteralPath, value...), paths...)...)
	case u.has("force"):
		made = u.writing("tee", paths, value...)
	case u.has("value"):
		made = u.writing("tee -a", paths, value...)
	default:
		made = translated.Run("touch", paths...)
	}

	u.Note(made, translated.Call{Written: u.source()})
	given := translated.Join(silenced(made), syntax.AndStmt, u.Helper(translated.Print(paths...)))
	return stage{statement: translated.Block(given), holds: files}
}

// search reads files if it names some, or is piped the objects that stand for them. Otherwise it reads the pipe's text.
func (u use) search() stage {
	program := u.withOptions("grep -P", "simplematch", "-F", "notmatch", "-v", "quiet", "-q")
	if !u.has("casesensitive") {
		program += " -i"
	}

	var words []*syntax.Word
	for _, pattern := range u.values["pattern"] {
		// The items of a list are alternatives, as the lines of one pattern are to grep.
		if !pattern.plain {
			pattern = u.opaque(pattern)
		}
		words = append(append(words, translated.Fixed("-e")...), pattern.node())
	}
	if u.has("path") || u.has("literalpath") || (u.input != nil && u.input.holds == files) {
		words = slices.Concat(words, translated.Fixed("--"), u.paths())
	}
	return running(program, words...)
}

func (u use) item() stage { return stage{statement: translated.Print(u.paths()...), holds: files} }

func (u use) testPath() stage { return running("test -e", u.namedPaths()...) }

func (u use) joinPath() stage {
	parts := slices.Concat(u.values["path"], u.values["childpath"], u.values["additionalchildpath"])
	return stage{statement: translated.Print(u.as(translated.Values, concatenated("/", parts...))...)}
}

func (u use) splitPath() stage {
	if u.has("leaf") || u.has("leafbase") || u.has("extension") || u.has("qualifier") || u.has("noqualifier") {
		return u.inert()
	}
	return running("dirname", u.paths()...)
}

func (u use) location() stage { return running("pwd") }

func (u use) temporaryFile() stage { return running("mktemp") }

func (u use) changeDir() stage {
	switch {
	case u.is("pop-location popd"):
		return running("popd")
	case u.is("push-location pushd"):
		return running("pushd", append(u.paths(), translated.Fixed(".")...)[0])
	}
	return running("cd", u.paths()...)
}

package powershell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/harness/harness/internal/cmdline/program"
	"github.com/harness/harness/internal/cmdline/translated"
)

// This file reads the properties and the methods of .NET's objects and types.

// inertMethods only compute a value, or change one in memory.
const inertMethods = "add adddays addhours addminutes addmonths addrange addseconds addyears append appendline clear " +
	"close compareto contains containskey dispose endswith equals foreach getbytes getenumerator getstring gettype " +
	"indexof insert ismatch lastindexof match matches padleft padright readline readtoend remove removeat replace split " +
	"startswith substring toarray tochararray tolower tolowerinvariant toupper toupperinvariant touniversaltime " +
	"trimstart where"

// inertTypes have no static method that touches a file or starts a program.
const inertTypes = "array bitconverter bool char collections.arraylist console convert datetime datetimeoffset " +
	"decimal double enum environment guid int int32 int64 io.path linq.enumerable long math psobject regex " +
	"runtime.interopservices.runtimeinformation string text.encoding text.regularexpressions.regex text.stringbuilder " +
	"text.utf8encoding timespan uri version"

func isInertType(name string) bool {
	return program.Lists(inertTypes, name) || strings.HasPrefix(name, "collections.generic.")
}

func isPathProperty(name string) bool {
	return program.Lists("fullname path providerpath pspath", name)
}

// memberName reads one in lower case. One that is computed is empty.
func (p *parser) memberName() (string, word) {
	if p.atAny(`$'"`) {
		name := p.primary()
		return strings.ToLower(name.text), name
	}
	return strings.ToLower(p.name()), word{}
}

// member reads a property or a method of a value, of which the dot has been read.
func (p *parser) member(value word) word {
	start := p.at
	name, computedName := p.memberName()
	switch {
	case computedName.runs:
		return p.opaque(value, computedName)
	case p.take("("):
		args := p.methodArguments()
		return p.method(value, name, args, p.text[start:p.at])
	case p.atAny("{") && (name == "foreach" || name == "where"):
		return p.method(value, name, []word{p.primary()}, name)
	}
	return p.property(value, name)
}

func (p *parser) property(value word, name string) word {
	var result word
	switch {
	case isPathProperty(name), name == "name" && value.holds == files:
		result = concatenated("", value)
		result.holds = value.holds
	case program.Lists("directory directoryname parent", name) && value.holds == files:
		result = outputOf(p.Helper(translated.Run("dirname", p.as(translated.LiteralPath, value)...)))
		result.holds = files
	case (name == "count" || name == "length") && value.group != nil:
		counted := translated.Block(value.group.statements...)
		result = p.opaque(outputOf(translated.Join(counted, syntax.Pipe, p.Helper(translated.Run("wc")))))
	default:
		result = p.opaque(value)
	}

	if value.property == "" {
		result.variable = value.variable
		result.property = name
	}
	return result
}

// method returns what calling one gives.
func (p *parser) method(value word, name string, args []word, source string) word {
	operands := append([]word{value}, args...)
	switch {
	case program.Lists("tostring trim trimend", name):
		return concatenated("", value, word{effects: p.opaque(args...).effects})
	case name == "foreach" && len(args) == 1 && args[0].isBlock:
		loop := translated.ForEach(nameInTree(currentItem), p.as(translated.Lines, value), args[0].group.statements...)
		return outputOf(loop)
	case program.Lists(inertMethods, name):
		return p.opaque(operands...)
	case program.Lists("delete moveto copyto", name) && value.holds == files:
		if statement := p.fileMethod(strings.TrimSuffix(name, "to"), operands); statement != nil {
			written, _, _ := strings.Cut(source, "(")
			return p.withCommandsOf(args, outputOf(p.Note(statement, translated.Call{Written: written + "()"})))
		}
	}

	p.Unread = append(p.Unread, source)
	return p.opaque(operands...)
}

// staticMember reads a member of a type, of which the colons have been read.
func (p *parser) staticMember(typeName string) word {
	start := p.at
	name, computedName := p.memberName()
	written := p.text[start:p.at]
	var args []word
	isCall := p.take("(")
	if isCall {
		args = p.methodArguments()
	}

	operands := append([]word{computedName}, args...)
	if value, isKnown := p.knownStatic(typeName, name, written, args); isKnown {
		return p.withCommandsOf(operands, value)
	}

	if isCall && !isInertType(typeName) {
		p.Unread = append(p.Unread, p.text[start:p.at])
	}
	return p.opaque(operands...)
}

// knownStatic returns the value of a type's member that is followed, given its name in lower case and as written.
func (p *parser) knownStatic(typeName, name, written string, args []word) (word, bool) {
	if value, isKnown := p.place(typeName+"::"+name, args); isKnown {
		return value, true
	}
	if object, isKnown := p.constructed(typeName, args); isKnown && name == "new" {
		return object, true
	}

	if typeName == "io.file" || typeName == "io.directory" {
		if statement := p.fileMethod(name, args); statement != nil {
			owner := "[IO." + strings.ToUpper(typeName[3:4]) + typeName[4:] + "]::"
			inner := block{statements: []*syntax.Stmt{p.Note(statement, translated.Call{Written: owner + written})}}
			return p.valueOf(&inner), true
		}
	}
	return word{}, false
}

// constructed returns a new object of a type that stands for a file, or that reads one.
func (p *parser) constructed(typeName string, args []word) (word, bool) {
	if len(args) == 0 {
		return word{}, false
	}
	switch typeName {
	case "io.fileinfo", "io.directoryinfo":
		object := concatenated("", args[0])
		object.holds = files
		return object, true
	case "io.streamreader":
		read := p.Note(p.fileMethod("opentext", args), translated.Call{Written: "StreamReader"})
		return p.valueOf(&block{statements: []*syntax.Stmt{read}}), true
	}
	return word{}, false
}

// place returns the value of a static member that is about a path or the environment.
func (p *parser) place(member string, args []word) (word, bool) {
	first := append(args, literal(""))[0]
	switch member {
	case "io.path::combine", "io.path::join":
		return concatenated("/", args...), true
	case "io.path::getfullpath":
		return first, true
	case "io.path::gettemppath":
		return computed(translated.Environment("TEMP"), translated.Text("/")), true
	case "io.path::gettempfilename":
		return outputOf(p.Helper(translated.Run("mktemp"))), true
	case "environment::currentdirectory", "io.directory::getcurrentdirectory":
		return computed(translated.Variable("PWD")), true
	case "environment::getenvironmentvariable":
		return p.variableNamed("env:" + first.text), first.plain
	case "environment::setenvironmentvariable":
		if len(args) == 3 && args[2].text != "Process" {
			stored := translated.Run("setx", p.as(translated.Values, args[:2]...)...)
			return outputOf(p.Note(stored, translated.Call{Written: "[Environment]::SetEnvironmentVariable"})), true
		}
	case "environment::getenvironmentvariables":
		return outputOf(p.Helper(translated.Run("printenv"))), true
	case "environment::getfolderpath":
		return computed(translated.Variable(translated.Home)), strings.EqualFold(first.text, "UserProfile")
	}
	return word{}, false
}

// fileMethod returns the command that does what a method of IO.File or IO.Directory does, or nil.
func (p *parser) fileMethod(name string, args []word) *syntax.Stmt {
	if len(args) == 0 {
		return nil
	}
	path := p.as(translated.LiteralPath, args[0])
	hasSecond := len(args) > 1

	switch {
	case program.Lists("readalltext readalllines readallbytes readlines opentext openread", name):
		return translated.Run("cat", path...)
	case program.Lists("writealltext writealllines writeallbytes", name) && hasSecond:
		return p.writing("tee", path, args[1])
	case program.Lists("appendalltext appendalllines", name) && hasSecond:
		return p.writing("tee -a", path, args[1])
	case name == "create", name == "createtext":
		return translated.Run("truncate -s 0", path...)
	case name == "delete" && hasSecond && args[1].variable != "false":
		return translated.Run("rm -r", path...)
	case name == "delete":
		return translated.Run("rm", path...)
	case name == "copy" && hasSecond:
		return translated.Run("cp", p.as(translated.LiteralPath, args[:2]...)...)
	case name == "move" && hasSecond:
		return translated.Run("mv", p.as(translated.LiteralPath, args[:2]...)...)
	case name == "createdirectory":
		return translated.Run("mkdir", path...)
	case name == "exists", program.Lists("getattributes getcreationtime getlastwritetime getlastwritetimeutc", name):
		return translated.Run("test -e", path...)
	case program.Lists("getfiles enumeratefiles getdirectories enumeratedirectories", name):
		if len(args) < 3 {
			path = append(path, translated.Fixed("-maxdepth 1")...)
		}
		return translated.Run("find", append(path, nameTests(args[1:min(2, len(args))]...)...)...)
	}
	return nil
}

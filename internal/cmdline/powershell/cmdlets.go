package powershell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/harness/harness/internal/cmdline/program"
	"github.com/harness/harness/internal/cmdline/translated"
)

// invocation is one use of a command.
type invocation struct {
	*parser
	name  word
	words []word
	// input is what is piped into it, or nil.
	input *stage
}

// source returns the command as it is written, without its redirects.
func (call invocation) source() string {
	written := []string{call.name.text}
	for _, w := range call.words {
		written = append(written, w.source)
	}
	return strings.Join(written, " ")
}

// use is an invocation of a cmdlet, with its words bound.
type use struct {
	invocation
	arguments
}

// cmdlet is a row of the table.
type cmdlet struct {
	// names are in lower case. Aliases follow the cmdlets.
	names                 string
	parameters, positions string
	read                  func(use) stage
}

const (
	pathParameters = "path= literalpath= lp=literalpath pspath=literalpath "
	itemParameters = pathParameters + "force filter= include= exclude= "
	textParameters = "encoding= delimiter= stream= asbytestream nonewline append noclobber width= inputobject=value " +
		"notypeinformation depth= "
)

// unixPrograms are aliases that name a program too. With one of the program's options, they are read as that.
const unixPrograms = "cat cp diff ls mkdir mv rm rmdir sort tee curl wget sleep echo"

// inertCmdlets touch no file and run nothing but the blocks that they are given.
const inertCmdlets = "add-member clear-host clear-variable compare-object convertfrom-csv convertfrom-json " +
	"convertfrom-stringdata convertto-csv convertto-json format-custom format-list format-table format-wide get-acl " +
	"get-alias get-ciminstance get-command get-computerinfo get-culture get-date get-executionpolicy get-help " +
	"get-history get-host get-itemproperty get-itempropertyvalue get-job get-member get-module get-netadapter " +
	"get-netipaddress get-nettcpconnection get-process get-psdrive get-random get-service get-timezone get-unique " +
	"get-variable get-volume get-wmiobject group-object join-string measure-command new-guid new-timespan out-host " +
	"out-string receive-job remove-variable resolve-dnsname set-executionpolicy set-strictmode start-sleep " +
	"test-connection test-json test-netconnection wait-job wait-process write-debug write-error write-information " +
	"write-progress write-verbose write-warning cls compare fl ft fw gal gcm gm gp gps group gsv gv oh sleep"

// cmdletNamed returns the row of a cmdlet, given its name or an alias in lower case, or nil.
func cmdletNamed(name string) *cmdlet {
	for _, row := range [...]cmdlet{
		{
			"get-content import-csv import-clixml format-hex gc type cat",
			itemParameters + textParameters + "totalcount= head=totalcount first=totalcount tail= last=tail raw wait " +
				"readcount= header=",
			"path*", use.show,
		},
		{"get-filehash", pathParameters + "algorithm=", "path algorithm", use.hash},
		{"set-content add-content sc ac", itemParameters + "value= " + textParameters, "path value*", use.write},
		{
			"out-file tee-object export-csv export-clixml tee",
			"filepath=path force variable= " + pathParameters + textParameters, "path", use.write,
		},
		{"clear-content clc", itemParameters, "path*", use.clear},
		{"new-item ni", pathParameters + "name= itemtype= type=itemtype value= target=value force", "path", use.create},
		{"mkdir md", pathParameters + "name= force", "path", use.create},
		{"remove-item rm ri del erase rd rmdir", "recurse stream= " + itemParameters, "path*", use.remove},
		{"copy-item cpi copy cp", itemParameters + "destination= recurse container", "path destination", use.copy},
		{"move-item mi move mv", itemParameters + "destination=", "path destination", use.move},
		{"rename-item rni ren", pathParameters + "newname= force", "path newname", use.rename},
		{
			"compress-archive", pathParameters + "destinationpath= compressionlevel= force update",
			"path destinationpath", use.zip,
		},
		{
			"select-string sls",
			"pattern= " + pathParameters + "simplematch casesensitive quiet list notmatch allmatches raw noemphasis " +
				"context= include= exclude= encoding= inputobject=",
			"pattern path*", use.search,
		},
		{
			"get-childitem gci dir ls",
			"recurse file force " + itemParameters + "depth= directory hidden name attributes= followsymlink system readonly",
			"path filter", use.list,
		},
		{"get-item gi resolve-path rvpa convert-path cvpa", itemParameters + "relative", "path*", use.item},
		{"test-path", itemParameters + "pathtype= isvalid", "path", use.testPath},
		{"join-path", "path= childpath= additionalchildpath= resolve", "path childpath additionalchildpath*", use.joinPath},
		{
			"split-path", pathParameters + "parent leaf leafbase extension qualifier noqualifier resolve",
			"path", use.splitPath,
		},
		{"get-location gl pwd", "", "", use.location},
		{
			"set-location sl cd chdir push-location pushd pop-location popd", pathParameters + "stackname=",
			"path", use.changeDir,
		},
		{"new-object", "typename= argumentlist= property=", "typename argumentlist*", use.newObject},
		{"new-temporaryfile", "", "", use.temporaryFile},
		{"set-variable new-variable sv nv set", "name= value= scope= option= force", "name value", use.setVariable},
		{
			"invoke-webrequest invoke-restmethod iwr irm curl wget",
			"uri= outfile= infile= method= body= headers= contenttype= timeoutsec= useragent= usebasicparsing", "uri",
			use.download,
		},
		{"invoke-expression iex", "command=", "command", use.evaluate},
		{
			"start-process saps start",
			"filepath=path path= argumentlist= args=argumentlist workingdirectory= windowstyle= verb= wait nonewwindow " +
				"redirectstandardoutput= redirectstandarderror= redirectstandardinput=",
			"path argumentlist", use.start,
		},
		{
			"write-output write-host write echo",
			"inputobject=value object=value nonewline noenumerate foregroundcolor= backgroundcolor= separator=", "value*",
			use.echo,
		},
		{
			"foreach-object foreach %",
			"process= begin= end= parallel=process membername=process throttlelimit=", "process*", use.each,
		},
		{"where-object where ?", "", "", use.where},
		{
			"select-object sort-object select sort",
			"property= expandproperty= excludeproperty= first= last= skip= skiplast= index= unique descending",
			"property*", use.pick,
		},
		{"measure-object out-null measure", "", "", use.count},
		{inertCmdlets, "", "", use.inert},
	} {
		if program.Lists(row.names, name) {
			return &row
		}
	}
	return nil
}

// IsCmdlet reports whether a word is the name of a cmdlet that is known, or an alias of one, in any case.
func IsCmdlet(word string) bool { return cmdletNamed(strings.ToLower(word)) != nil }

// cmdlet returns what an invocation does, by the cmdlet's row.
func (call invocation) cmdlet(row *cmdlet) stage {
	u := use{call, bind(call.words, row.parameters, row.positions)}
	if (u.hasForeignOption && u.is(unixPrograms)) || (u.is("sort") && u.input == nil) {
		var words []word
		for _, w := range call.words {
			if strings.HasPrefix(w.text, "-") {
				words = append(words, w)
			} else {
				words = append(words, w.each()...)
			}
		}
		return call.program(bareWord(strings.ToLower(call.name.text)), words)
	}

	var result stage
	if drive, name, isProvided := u.provider(); isProvided {
		result = u.onProvider(drive, name)
	} else if u.has("whatif") {
		result = u.inert()
	} else {
		result = row.read(u)
	}
	call.Note(result.statement, translated.Call{Written: call.source()})

	if others := call.commandsOutside(result.statement, call.words); len(others) > 0 {
		result.statement = translated.Block(append(others, result.statement)...)
	}
	return result
}

func (u use) is(names string) bool { return program.Lists(names, strings.ToLower(u.name.text)) }

func running(start string, args ...*syntax.Word) stage {
	return stage{statement: translated.Run(start, args...)}
}

// provider returns the drive and the rest of a path that names no file, as Env:PATH and HKCU:\Software do.
func (u use) provider() (drive, name string, found bool) {
	drive, name, found = strings.Cut(u.text("path")+u.text("literalpath"), ":")
	isAlone := len(u.values["path"])+len(u.values["literalpath"]) == 1
	return drive, strings.TrimLeft(name, `/\`),
		found && isAlone && program.Lists("alias cert env function hkcu hklm registry variable wsman", drive)
}

func (u use) onProvider(drive, name string) stage {
	variable, isVariable := environmentName(drive + ":" + name)
	switch {
	case drive != "env" || u.is("test-path"):
		return u.inert()
	case u.is("remove-item rm ri del erase") && isVariable:
		return running("unset " + variable)
	case isVariable:
		return running("printenv " + variable)
	}
	return running("printenv")
}

// inert prints something that isn't followed.
func (u use) inert() stage {
	return stage{statement: translated.Print(u.as(translated.Values, u.opaque())...)}
}

// newObject makes one, which for most types may open a file.
func (u use) newObject() stage {
	typeName := strings.TrimPrefix(u.text("typename"), "system.")
	if object, isKnown := u.constructed(typeName, u.values["argumentlist"]); isKnown {
		return stage{statement: translated.Block(u.print(object)), holds: object.holds}
	}
	if !isInertType(typeName) {
		u.Unread = append(u.Unread, u.source())
	}
	return u.inert()
}

func (u use) count() stage { return running("wc") }

func (u use) echo() stage {
	if !u.has("value") && u.input != nil {
		return stage{statement: u.passOn(), holds: u.input.holds}
	}
	printed := u.values["value"]
	return stage{statement: translated.Print(u.as(translated.Values, printed...)...), holds: listOf(printed).holds}
}

func (u use) setVariable() stage {
	value := u.opaque()
	if u.has("value") {
		value = listOf(u.values["value"])
	}
	return stage{statement: u.assign(u.text("name"), value)}
}

// each runs a block for each item in the pipe.
func (u use) each() stage {
	var body []*syntax.Stmt
	holds := values
	for _, process := range u.values["process"] {
		if process.isBlock {
			body = append(body, process.group.statements...)
			holds = process.group.holds
			continue
		}

		item := u.variableNamed(currentItem)
		value := u.property(item, strings.ToLower(process.text))
		if process.is("delete") {
			value = u.method(item, "delete", nil, u.source())
		}
		body = append(body, u.print(value))
		holds = value.holds
	}

	loop := translated.ForEach(nameInTree(currentItem), u.as(translated.Lines, u.piped()), body...)
	return stage{statement: loop, holds: holds}
}

// pick passes on some of its input.
func (u use) pick() stage {
	picked := u.filter()
	if u.has("expandproperty") && !isPathProperty(u.text("expandproperty")) && u.text("expandproperty") != "name" {
		picked = u.inert()
	}
	// With -First, the command before it is stopped early.
	picked.hidesFailure = u.has("first") || u.has("index")
	return picked
}

// filter passes on all of a list, any item of which may be kept. What it keeps of a text isn't known.
func (u use) filter() stage {
	if u.input == nil || u.input.holds == oneValue {
		return running("head")
	}
	return stage{statement: translated.Run("tee"), holds: u.input.holds, listing: u.input.listing}
}

func (u use) download() stage {
	words := u.as(translated.Values, u.values["uri"]...)
	if u.has("outfile") {
		words = slices.Concat(words, translated.Fixed("-o"), u.as(translated.LiteralPath, u.values["outfile"]...))
	}
	if u.has("infile") {
		words = slices.Concat(words, translated.Fixed("-T"), u.as(translated.LiteralPath, u.values["infile"]...))
	}
	return running("curl", words...)
}

func (u use) evaluate() stage {
	source := u.piped()
	if u.has("command") {
		source = u.values["command"][0]
	}
	if !source.plain {
		evaluated := running("pwsh -Command", source.node())
		evaluated.hidesFailure = true
		return evaluated
	}

	// A fault in the text is none of the script that holds it.
	fault, needs := u.Fault, u.NeedsVersion7
	var inner block
	u.within(source.text, func() { inner = u.statements(0) })
	u.Fault, u.NeedsVersion7 = fault, needs
	return stage{statement: translated.Unproven(inner.statements...), hidesFailure: true}
}

func (u use) start() stage {
	if !u.has("path") {
		u.Unread = append(u.Unread, u.source())
		return u.inert()
	}

	// The list is joined, and the program splits it again.
	var words []word
	for _, w := range u.values["argumentlist"] {
		if w.plain {
			words = append(words, splitArguments(w.text)...)
		} else {
			words = append(words, w)
		}
	}

	started := u.program(u.values["path"][0], words).statement
	started.Background = !u.has("wait")
	for _, file := range slices.Concat(u.values["redirectstandardoutput"], u.values["redirectstandarderror"]) {
		target := u.As(translated.LiteralPath, file.node())
		started.Redirs = append(started.Redirs, &syntax.Redirect{Op: syntax.RdrOut, Word: target})
	}
	if u.has("workingdirectory") {
		changeDir := u.Helper(translated.Run("cd", u.as(translated.LiteralPath, u.values["workingdirectory"]...)...))
		started = translated.Subshell(changeDir, started)
	}
	return stage{statement: translated.Unproven(started), hidesFailure: true}
}

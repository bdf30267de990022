package powershell

import (
	"cmp"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/harness/harness/internal/cmdline/program"
	"github.com/harness/harness/internal/cmdline/translated"
)

// precedence is how tightly an operator binds.
type precedence uint8

const (
	logical precedence = iota
	comparing
	arithmetic
)

// comparisons may also start with a c or an i, for whether case counts.
const comparisons = "eq ne gt ge lt le like notlike match notmatch contains notcontains in notin replace split"

// atExpression reports whether what comes next is a value, and not the name of a command.
func (p *parser) atExpression() bool {
	rest := p.rest()
	if isDigit(p.peek()) {
		// The name of a program may start with a digit, as 7z does.
		end := strings.IndexAny(rest[:min(len(rest), 32)]+" ", " \t\r\n;|,)}]+-*/%")
		number := strings.TrimRight(strings.ToLower(rest[:end]), "kmgtb")
		return strings.Trim(number, "0123456789.") == "" || strings.HasPrefix(number, "0x") || strings.Contains(number, "..")
	}
	if p.atAny("-!+") && len(rest) > 1 {
		start := p.at
		isOperator := p.unaryOperator() != "" && (!isLetter(p.peek()) || rest[0] == '!')
		p.at = start
		return isOperator
	}
	return p.atVariable() || p.atAny(`'"({[@,`)
}

func (p *parser) expression() word { return p.binary(logical, true) }

// binary reads operands with the operators of one precedence between them. Without inList, a comma ends it.
func (p *parser) binary(level precedence, inList bool) word {
	const mostFollowed = 64
	operand := func() word {
		if level == arithmetic {
			return p.list(inList)
		}
		return p.binary(level+1, inList)
	}

	left := operand()
	for count := 0; ; count++ {
		operator := p.binaryOperator(level)
		if operator == "" {
			return left
		}

		p.skipLines()
		right := operand()
		switch {
		case count > mostFollowed:
			left = p.opaque(left, right)
		case operator == "+":
			left = sum(left, right)
		default:
			left = p.result(operator, left, right)
		}
	}
}

func (p *parser) result(operator string, operands ...word) word {
	result := p.opaque(operands...)
	result.operator = operator
	result.operands = operands
	return result
}

// sum joins two texts, or adds to a list.
func sum(left, right word) word {
	if left.holds == oneValue {
		return concatenated("", left, right)
	}
	list := concatenated(translated.Separator, left, right)
	list.holds = max(left.holds, right.holds)
	return list
}

// binaryOperator reads an operator of one precedence, if it comes next.
func (p *parser) binaryOperator(level precedence) string {
	start := p.at
	p.skipSpaces()
	from := p.at

	isOperator := false
	switch {
	case p.atAny("-") && p.at+1 < len(p.text) && isLetter(p.text[p.at+1]):
		p.at++
		name := strings.ToLower(p.name())
		isComparison := program.Lists(comparisons, name) || program.Lists(comparisons, name[1:]) ||
			program.Lists("is isnot as f join band bor bxor shl shr", name)
		isOperator = (level == logical && program.Lists("and or xor", name)) || (level == comparing && isComparison)
	case level == logical && (p.take("?? ") || p.take("? ") || p.take(": ")):
		isOperator = true
		p.NeedsVersion7 = cmp.Or(p.NeedsVersion7, strings.TrimSpace(p.text[from:p.at]))
	case level == arithmetic && p.take(".."):
		isOperator = true
	case level == arithmetic && p.atAny("+-*/%"):
		p.at++
		isOperator = !p.atAny("=>")
	}

	if !isOperator {
		p.at = start
		return ""
	}
	return strings.ToLower(p.text[from:p.at])
}

func (p *parser) list(inList bool) word {
	items := []word{p.unary()}
	for inList {
		end := p.at
		if p.skipSpaces(); !p.take(",") {
			p.at = end
			break
		}
		p.skipLines()
		items = append(items, p.unary())
	}

	if len(items) == 1 {
		return items[0]
	}
	return listOf(items)
}

// unaryOperator reads one, if it comes next.
func (p *parser) unaryOperator() string {
	start := p.at
	if p.take("!") {
		return "-not"
	}
	if p.take("-") && program.Lists("not bnot join split", strings.ToLower(p.name())) {
		return strings.ToLower(p.text[start:p.at])
	}

	if p.at = start; p.take("++") || p.take("--") || p.take("-") || p.take("+") || p.take(",") {
		return p.text[start:p.at]
	}
	return ""
}

func (p *parser) unary() word {
	if !p.enter() {
		return p.opaque()
	}
	defer p.leave()

	if operator := p.unaryOperator(); operator != "" {
		p.skipLines()
		return p.result(operator, p.unary())
	}
	if p.take("[") {
		return p.afterType(p.typeName())
	}

	start := p.at
	value := p.members(p.primary())
	value.source = p.text[start:p.at]
	if p.take("++") || p.take("--") {
		return p.opaque(value)
	}
	return value
}

// typeName reads the rest of a type or an attribute, and returns its name in lower case and without System.
func (p *parser) typeName() string {
	if p.skipSpaces(); !isNameByte(p.peek()) {
		p.refuse("[ starts the name of a type, and no test")
	}

	start := p.at
	for depth := 1; depth > 0; {
		switch {
		case p.atEnd():
			p.refuse("a closing ] is missing")
			return ""
		case p.take("["):
			depth++
		case p.take("]"):
			depth--
		case p.atAny(`'"`):
			p.primary()
		default:
			p.at++
		}
	}
	return strings.TrimPrefix(strings.ToLower(p.text[start:p.at-1]), "system.")
}

// afterType reads the static member that follows a type, or the value that is cast to it.
func (p *parser) afterType(name string) word {
	if p.take("::") {
		return p.members(p.staticMember(name))
	}

	end := p.at
	if p.skipSpaces(); !p.atExpression() || p.atAny(",") || (p.atAny("-") && p.at > end) {
		p.at = end
		return p.members(p.opaque())
	}
	value := p.unary()
	switch name {
	case "void":
		return concatenated("", word{effects: p.opaque(value).effects})
	case "io.fileinfo", "io.directoryinfo":
		value.holds = files
	}
	return value
}

// primary reads a string, a number, a variable or something in brackets.
func (p *parser) primary() word {
	if !p.enter() {
		return p.opaque()
	}
	defer p.leave()

	switch start := p.at; {
	case p.take("@'"):
		return literal(p.hereString("'"))
	case p.take(`@"`):
		var text word
		p.within(p.hereString(`"`), func() { text = p.expandable(false) })
		return concatenated("", text)
	case p.take("'"):
		return p.singleQuoted()
	case p.take(`"`):
		return concatenated("", p.expandable(true))
	case p.take("("), p.take("$("):
		inner := p.statements(')')
		return p.valueOf(&inner)
	case p.take("@("):
		inner := p.statements(')')
		list := p.valueOf(&inner)
		list.holds = max(list.holds, values)
		return list
	case p.take("@{"):
		return p.hashTable()
	case p.take("{"):
		return p.scriptBlock()
	case p.atVariable():
		p.at++
		return p.variable()
	case p.take("$"):
		return literal("$")
	case isDigit(p.peek()), p.atAny(".") && p.at+1 < len(p.text) && isDigit(p.text[p.at+1]):
		for p.name(); !strings.HasPrefix(p.rest(), "..") && p.take("."); {
			p.name()
		}
		return literal(p.text[start:p.at])
	}

	p.refuse("a value is missing before " + p.nextWord())
	return p.opaque()
}

// nextWord returns what comes next, for a fault.
func (p *parser) nextWord() string {
	const longest = 24
	for field := range strings.FieldsSeq(p.rest()[:min(len(p.rest()), longest)]) {
		return strings.ToValidUTF8(field, "")
	}
	return "the end"
}

// scriptBlock reads the rest of one. Whatever is given a block is taken to run it.
func (p *parser) scriptBlock() word {
	inner := p.statements('}')
	value := p.opaque(outputOf(inner.statements...))
	value.group = &inner
	value.isBlock = true
	return value
}

// valueOf returns what some statements give.
func (p *parser) valueOf(b *block) word {
	if len(b.statements) == 0 {
		return literal("")
	}
	if len(b.values) == len(b.statements) {
		if len(b.values) > 1 {
			return listOf(b.values)
		}
		return b.values[0]
	}

	statements := b.statements
	if len(statements) == 1 && isRunOf(statements[0], "cat") {
		// The file goes into a value, and not before the agent.
		statements = []*syntax.Stmt{translated.Join(statements[0], syntax.Pipe, p.passOn())}
	}
	value := outputOf(statements...)
	value.group = b
	value.holds = b.holds
	return value
}

// hashTable reads the rest of one.
func (p *parser) hashTable() word {
	var all, entries []word
	for {
		for p.skipLines(); p.take(";"); {
			p.skipLines()
		}
		if p.take("}") {
			break
		}

		key := literal(p.name())
		if key.text == "" {
			key = p.unary()
		}
		if p.skipSpaces(); !p.take("=") {
			p.refuse("a key of a hash table has no =")
			break
		}

		p.skipLines()
		var right block
		p.statement(&right)
		value := p.valueOf(&right)
		all = append(all, key, value)
		entries = append(entries, bareWord("-"+key.text+":"), value)
	}

	table := p.opaque(all...)
	table.entries = entries
	return table
}

// members reads the properties, the methods and the indexes that follow a value.
func (p *parser) members(value word) word {
	const mostFollowed = 16
	for count := 0; ; count++ {
		if count > mostFollowed {
			value = p.opaque(value)
		}

		switch rest := p.rest(); {
		case p.take("["):
			value = p.indexed(value)
		case len(rest) > 1 && rest[0] == '.' && (isNameByte(rest[1]) || strings.IndexByte(`$'"`, rest[1]) >= 0),
			strings.HasSuffix(p.text[:p.at], ")") && (strings.HasPrefix(rest, ".\n") || strings.HasPrefix(rest, ".\r\n")):
			p.at++
			p.skipLines()
			value = p.member(value)
		case p.take("::"):
			value = p.opaque(value, p.staticMember(""))
		default:
			return value
		}
	}
}

// indexed reads the rest of an index. Which file of a listing it picks isn't followed.
func (p *parser) indexed(list word) word {
	p.skipLines()
	index := p.expression()
	if p.skipLines(); !p.take("]") {
		p.refuse("a closing ] is missing")
	}
	return p.opaque(list, index)
}

// methodArguments reads the rest of a method's arguments.
func (p *parser) methodArguments() []word {
	var args []word
	for p.skipLines(); !p.take(")"); p.skipLines() {
		if len(args) > 0 && !p.take(",") {
			p.refuse("a closing ) is missing")
			break
		}
		p.skipLines()
		args = append(args, p.binary(logical, false))
	}
	return args
}

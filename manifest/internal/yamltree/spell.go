package yamltree

import (
	"strings"
	"unicode"
)

// block spells a value for the rest of a line, as plainly as reads back.
func (n *Node) block() string {
	if n.Shape == String && n.Text != "" && unicode.IsLetter([]rune(n.Text)[0]) && n.readsFrom(n.Text) {
		return n.Text
	}
	return n.Flow()
}

// Flow spells a value for use within brackets.
func (n *Node) Flow() string {
	var parts []string
	switch n.Shape {
	case List:
		for _, item := range n.Items {
			parts = append(parts, item.Flow())
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case Map:
		for _, p := range n.Pairs {
			parts = append(parts, p.Key.Flow()+": "+p.Value.Flow())
		}
		return "{" + strings.Join(parts, ", ") + "}"
	case String:
		if IsWord(n.Text, "._-/") && n.readsFrom(n.Text) {
			return n.Text
		}
		if quoted := "'" + strings.ReplaceAll(n.Text, "'", "''") + "'"; n.readsFrom(quoted) {
			return quoted
		}
	default:
	}
	return strings.ReplaceAll(string(n.JSON()), "\uFFFD", `\uFFFD`)
}

func (n *Node) readsFrom(spelling string) bool {
	parsed := ReadValue(spelling)
	return parsed != nil && parsed.Shape == String &&
		parsed.Text == n.Text && !strings.ContainsFunc(spelling, unicode.IsControl)
}

// IsWord reports whether text is a letter or digit, followed by those and marks.
func IsWord(text, marks string) bool {
	for i, char := range text {
		if !unicode.IsLetter(char) && !unicode.IsDigit(char) && (i == 0 || !strings.ContainsRune(marks, char)) {
			return false
		}
	}
	return text != ""
}

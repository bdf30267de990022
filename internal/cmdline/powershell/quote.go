package powershell

import (
	"fmt"
	"strings"
	"unicode/utf16"
)

// Quote returns a string in double quotes that stands for exactly this text. It is plain ASCII, since PowerShell 5.1
// reads a file in the system's code page. It has no apostrophe, so it can stand within sh's single quotes, and no
// $NAME, which some hosts replace.
func Quote(text string) string {
	var quoted strings.Builder
	for _, unit := range utf16.Encode([]rune(text)) {
		switch {
		case unit == '"', unit == '`':
			quoted.WriteString("`" + string(rune(unit)))
		case unit < ' ', unit > '~', unit == '\'', unit == '$':
			fmt.Fprintf(&quoted, "$([char]%d)", unit)
		default:
			quoted.WriteRune(rune(unit))
		}
	}
	return `"` + quoted.String() + `"`
}

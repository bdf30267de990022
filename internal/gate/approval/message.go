package approval

import "strings"

// Message is what a person types to approve.
const Message = "harness approve"

// Parse reports whether a whole text is an approval, and returns the step that it names, if any. Quotes and a full stop
// around it don't count, since they come along when it is copied from a refusal.
func Parse(text string) (step string, isApproval bool) {
	const longest = 400
	if len(text) > longest {
		return "", false
	}

	words := strings.Fields(strings.Trim(text, "`\"'.! \t\r\n"))
	switch {
	case len(words) < 2 || len(words) > 3 || !strings.EqualFold(words[0]+" "+words[1], Message):
		return "", false
	case len(words) == 3:
		return words[2], true
	}
	return "", true
}

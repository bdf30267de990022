package rules

import "github.com/harness/harness/manifest"

// byMode picks the words that are true in a gate's mode. Only a refusal and a question forbid anything.
func byMode(mode manifest.Mode, stopped, warned string) string {
	if mode == manifest.Block || mode == manifest.Ask {
		return stopped
	}
	return warned
}

package rules

import "github.com/harness/harness/manifest"

// byMode picks the words that are true in a gate's mode. A warning forbids nothing.
func byMode(mode manifest.Mode, stopped, warned string) string {
	if mode == manifest.Warn {
		return warned
	}
	return stopped
}

// ifRefused returns advice on doing without a call, if a gate's mode refuses the call.
func ifRefused(mode manifest.Mode, advice string) string {
	if mode != manifest.Block {
		return ""
	}
	return advice
}

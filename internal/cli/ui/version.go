package ui

// Release is the result of version.
type Release struct {
	Version string `json:"version"`
}

// Version prints the result of version.
func Version(p Printer, r Release) { p.say("harness %s", r.Version) }

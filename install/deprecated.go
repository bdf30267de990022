package install

import "github.com/harness/harness/internal/host/hosts"

// CheckRoot refuses a project whose settings file is the person's own, where its hooks would run in every other project.
//
// Deprecated: [PlanApply] makes this check itself.
func CheckRoot(site Site) error { return hosts.CheckRoot(site) }

// Package manifest reads harness.yaml.
//
// Start with [Load], which checks a manifest strictly and reports every fault
// with its place. [Manifest.Policy] is the resolved form that is stored and
// compared, [Diff] compares two of them, and [Schema] describes the file to editors.
//
// The types are the single source of the format. A field's json tag is its key,
// a key without omitempty or a default is required, and the doc tag is its
// description in the schema. The stricter tag of a gate's or a workflow's key says
// which way it tightens. A list that is tagged absent:"all", or whose direction ends
// in -or-all, stands for more than nothing when it is left out.
// The package knows the hosts' names and nothing else about them.
package manifest

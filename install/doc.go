// Package install makes a project's files agree with its manifest, and takes
// that back.
//
// Start with [Apply], which does the whole job of `harness apply`.
//
// [PlanApply], [PlanCheck], [PlanUninstall] and [PlanUndo] only read. Each returns a [Plan],
// which a dry run, a diff, a check and the real thing all share. [Run] makes a
// plan under the project's lock and writes it as one transaction. It neither
// checks the manifest nor lays down the gate binary.
//
// Ownership comes from the snapshot of the last apply, never from a marker in a
// host's file. Whatever the snapshot doesn't claim keeps its bytes.
package install

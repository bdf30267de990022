// Package install makes a project's files agree with its manifest, and takes
// that back.
//
// [PlanApply], [PlanUninstall] and [PlanUndo] only read. Each returns a [Plan],
// which a dry run, a diff, a check and the real thing all share. [Run] makes a
// plan under the project's lock and writes it as one transaction.
//
// Ownership comes from the snapshot of the last apply, never from a marker in a
// host's file. Whatever the snapshot doesn't claim keeps its bytes.
package install

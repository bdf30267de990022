// Package install makes a project's files agree with its manifest, and takes that back.
//
// Start with [Apply], which does the whole job of `harness apply`, or with [Preview] for a dry run.
//
// Below those, every verb is a plan and a transaction. [PlanApply], [PlanEdit], [PlanUninstall] and [PlanUndo] only
// read, and return a [Plan] with each file's next bytes. [Run] makes a plan under the project's lock, and writes all
// of its files or none. Run neither checks the manifest nor lays down the gate binary.
//
// A plan compares three things: what the manifest wants, what the snapshot of the last apply records, and what stands
// in the files. Ownership comes only from the snapshot, never from a marker in a host's file. Whatever the snapshot
// doesn't claim keeps its bytes. merge.go compares hook entries, and hold.go compares settings, sections and a role's
// keys.
package install

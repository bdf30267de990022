//go:build !stress

package scratch

// Stress says that the tests were built with the tag stress, and are to run in their long form.
const Stress = false

package worktree

import (
	"cmp"
	"slices"
)

// The lists of changes in this file are sorted by path, so that long ones are combined in one pass.

func byPath(a, b Change) int { return cmp.Compare(a.Path, b.Path) }

func (c Change) isNone() bool { return c.From == c.To }

// isAmong reports whether a list has a change of a path.
func isAmong(changes []Change, name Path) bool {
	_, found := slices.BinarySearchFunc(changes, Change{Path: name}, byPath)
	return found
}

// reversed returns the changes that take others back.
func reversed(changes []Change) []Change {
	back := make([]Change, len(changes))
	for i, change := range changes {
		back[i] = Change{change.Path, change.To, change.From}
	}
	return back
}

// chain returns what two lists of changes come to, one after the other.
func chain(first, second []Change) []Change {
	both := slices.Grow([]Change(nil), max(len(first)-len(second), len(second)-len(first)))
	for len(first) > 0 && len(second) > 0 {
		switch order := byPath(first[0], second[0]); {
		case order < 0:
			both = append(both, first[0])
			first = first[1:]
		case order > 0:
			both = append(both, second[0])
			second = second[1:]
		default:
			if whole := (Change{first[0].Path, first[0].From, second[0].To}); !whole.isNone() {
				both = append(both, whole)
			}
			first = first[1:]
			second = second[1:]
		}
	}
	return append(append(both, first...), second...)
}

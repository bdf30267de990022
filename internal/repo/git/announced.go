package git

// Announced is what some git commands plainly say that they give up.
type Announced struct {
	// Commits says that they rewrite or undo some of the branch that they work on.
	Commits bool `json:"commits,omitempty"`
	// Conflicts says that they give up a merge or its like, or take one side of that.
	Conflicts bool `json:"conflicts,omitempty"`
	// Stashes says that they drop some, and Pops that they apply one first.
	Stashes bool `json:"stashes,omitempty"`
	Pops    bool `json:"pops,omitempty"`
	// Refs says that they delete branches or tags.
	Refs bool `json:"refs,omitempty"`
}

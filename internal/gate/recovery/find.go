package recovery

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/harness/harness/internal/gate/recorded"
	"github.com/harness/harness/internal/lib/fspath"
	"github.com/harness/harness/internal/repo/git"
	"github.com/harness/harness/internal/store/points"
)

// Last stands for the point that [Finder.Find] chooses by its loss.
const Last points.ID = "last"

// Errors of [Finder.Find].
var (
	ErrNoPoint = errors.New("there is no such point")
	ErrNoLoss  = errors.New("no point of this project has a loss")
)

// Finder reads the points of the project at Root.
type Finder struct {
	Store points.Store
	Git   *git.Client
	Root  fspath.Path
	Now   time.Time
}

// Found is a point with what its call took away.
type Found struct {
	*points.Point
	Outcome points.Outcome
	// Doubt is why the outcome may be incomplete.
	Doubt error
	// AlsoMissing has, for [Last], the other points whose loss was told and is still missing.
	AlsoMissing []Found
}

// All returns the project's points, newest first.
func (f Finder) All() ([]Found, error) {
	listed, err := f.Store.List(f.Root, f.Now)
	all := make([]Found, len(listed))
	for i, point := range listed {
		all[i] = f.withOutcome(point)
	}
	return all, err
}

// Find returns a point of any project by its id, or the project's [Last].
func (f Finder) Find(id points.ID) (Found, error) {
	if id == Last {
		return f.last()
	}

	point, err := f.Store.Find(f.Root, id)
	if point == nil {
		return Found{}, errors.Join(ErrNoPoint, err)
	}
	return f.withOutcome(point), nil
}

// CallOf returns a point's call with only the words that harness understands. A file tool's names its file alone.
func CallOf(point *points.Point, client *git.Client) string {
	if point.Understood || point.Edits {
		return point.Call
	}
	return recorded.Recorder{Dir: string(point.Root), Git: client}.Upgrade(point.Call)
}

// withOutcome lets the present stand for the end of a call, where that wasn't seen or its record is damaged.
func (f Finder) withOutcome(point *points.Point) Found {
	point.Call, point.Understood = CallOf(point, f.Git), true

	found := Found{Point: point}
	if point.End != nil {
		found.Outcome, found.Doubt = f.Store.Outcome(point.End)
		found.Outcome = withoutSidecars(f.Store, found.Outcome)
	}
	if point.End == nil || found.Doubt != nil {
		found.Outcome, found.Doubt = Losses(f.Store, f.Git, point)
	}
	return found
}

// Lacks returns a function that says what a point lacks, with the damage that shows without reading a file.
func (f Finder) Lacks() func(Found) []points.Lack {
	// Most parts are in many points.
	damaged := map[points.Object][]string{}
	return func(found Found) []points.Lack {
		lacks := slices.Clone(found.Lacks)
		var names []string
		for _, part := range found.Parts {
			if _, known := damaged[part.List]; !known {
				damaged[part.List] = f.damagedIn(part)
			}
			names = append(names, damaged[part.List]...)
		}
		if len(names) > 0 {
			lacks = append(lacks, points.Lack{Cause: points.Damaged, Count: len(names), Detail: names[0]})
		} else if found.Doubt != nil {
			lacks = append(lacks, points.Lack{Cause: points.Failed, Detail: "an account of its losses: " + found.Doubt.Error()})
		}
		return lacks
	}
}

func (f Finder) damagedIn(part points.Part) []string {
	files, err := f.Store.FilesOf(part)
	if err != nil {
		return []string{fmt.Sprintf("a list of %d files", part.Count)}
	}
	var names []string
	for _, file := range files {
		if file.Content == "" || f.Store.Has(file.Content, file.Size) {
			continue
		}
		// A copy of the store may only have other times.
		if _, err := f.Store.Read(file.Content); err != nil {
			names = append(names, f.Root.Shown(file.Path))
		}
	}
	return names
}

package page

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/harness/harness/internal/host/event"
	"github.com/harness/harness/internal/lib/phrase"
)

// chart is the decisions over time, as a column for each hour, day or run of days.
type chart struct {
	// Unit names a column's length.
	Unit    string
	Columns []column
	// Top and Middle are the numbers on the axis.
	Top, Middle int
	Legend      []share
}

type column struct {
	start time.Time
	// Name says which time it is for. Tick is a shorter name, for the columns that have one on the axis.
	Name, Tick string
	Shares     []share
	total      int
}

// share is the decisions of one verdict. Y and Height are in percent of the chart's height.
type share struct {
	Verdict   event.Verdict
	Count     int
	Y, Height float64
}

// Description is the column in words.
func (c column) Description() string {
	var parts []string
	for _, s := range c.Shares {
		parts = append(parts, fmt.Sprint(phrase.Number(s.Count), " ", s.Verdict))
	}
	if len(parts) == 0 {
		return c.Name + ": no decision"
	}
	return c.Name + ": " + strings.Join(parts, ", ")
}

// Chart counts all decisions, those that the list leaves out included. The page has some.
func (v view) Chart() chart {
	c := emptyChart(v.chartStart(), v.Made)
	counts := make([]map[event.Verdict]int, len(c.Columns))
	totals := map[event.Verdict]int{}
	for _, decision := range v.Decisions {
		at, isAtStart := slices.BinarySearchFunc(c.Columns, decision.Time, func(c column, t time.Time) int {
			return c.start.Compare(t)
		})
		if !isAtStart {
			at = max(at-1, 0)
		}
		if counts[at] == nil {
			counts[at] = map[event.Verdict]int{}
		}

		counts[at][decision.Verdict]++
		totals[decision.Verdict]++
		c.Columns[at].total++
		c.Top = max(c.Top, c.Columns[at].total)
	}

	c.Top = roundUp(c.Top)
	c.Middle = c.Top / 2
	c.Legend = stack(totals, c.Top)
	for i := range c.Columns {
		c.Columns[i].Shares = stack(counts[i], c.Top)
	}
	return c
}

// chartStart leaves out the start of a long period, where nothing was recorded.
func (v view) chartStart() time.Time {
	start := v.Made.AddDate(0, 0, -30)
	if oldest := v.Decisions[len(v.Decisions)-1].Time; oldest.Before(start) {
		start = oldest
	}
	if start.Before(v.Since) {
		return v.Since
	}
	return start
}

func emptyChart(from, to time.Time) chart {
	const mostColumns, mostTicks = 60, 5
	from = from.Local()
	start := time.Date(from.Year(), from.Month(), from.Day(), 0, 0, 0, 0, time.Local)
	days := int(to.Sub(start).Hours()/24)/mostColumns + 1
	c := chart{Unit: strings.TrimPrefix(phrase.Count(days, "day"), "1 ")}
	next, name, tick := func(t time.Time) time.Time { return t.AddDate(0, 0, days) }, "Mon 2 Jan", "2 Jan"
	if to.Sub(from) < 49*time.Hour {
		c.Unit = "hour"
		start = time.Date(from.Year(), from.Month(), from.Day(), from.Hour(), 0, 0, 0, time.Local)
		next, name, tick = func(t time.Time) time.Time { return t.Add(time.Hour) }, "2 Jan 15:04", "15:04"
	}

	for ; !start.After(to); start = next(start) {
		c.Columns = append(c.Columns, column{start: start, Name: start.Format(name)})
	}

	// The newest column always has a tick.
	for i := len(c.Columns) - 1; i >= 0; i -= (len(c.Columns) + mostTicks - 1) / mostTicks {
		c.Columns[i].Tick = c.Columns[i].start.Format(tick)
	}
	return c
}

// roundUp returns a round number that is at least n, and whose half is a whole number.
func roundUp(n int) int {
	step := 2
	for step*10 < n {
		step *= 10
	}
	return (n + step - 1) / step * step
}

// stack piles the verdicts up from the bottom of a chart that is as high as top, the strictest first.
func stack(counts map[event.Verdict]int, top int) []share {
	// A single decision among thousands is still to be seen.
	const leastHeight = 1
	var shares []share
	y := 100.0
	for _, verdict := range verdicts {
		if count := counts[verdict]; count > 0 {
			height := max(100*float64(count)/float64(top), leastHeight)
			y -= height
			shares = append(shares, share{verdict, count, y, height})
		}
	}
	return shares
}

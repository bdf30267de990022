package main

import (
	"errors"
	"time"

	"github.com/harness/harness/internal/lib/period"
	"github.com/harness/harness/manifest"
)

const day = 24 * time.Hour

// periodFlag is a flag's length of time, which may also be given in days or weeks.
type periodFlag time.Duration

// start returns when a period of that length began, if it ends now.
func (p *periodFlag) start() time.Time { return time.Now().Add(-time.Duration(*p)) }

func (*periodFlag) Type() string { return "TIME" }

func (p *periodFlag) String() string { return manifest.Duration(*p).String() }

func (p *periodFlag) Set(text string) error {
	length, ok := period.Parse(text)
	if !ok {
		return errors.New("write a length of time, such as 15m, 2h or 7d")
	}
	*p = periodFlag(length)
	return nil
}

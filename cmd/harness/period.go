package main

import (
	"errors"
	"strings"
	"time"

	"github.com/harness/harness/internal/lib/period"
)

// periodFlag is a flag's length of time, which may also be given in days or weeks.
type periodFlag time.Duration

func (*periodFlag) Type() string { return "TIME" }

func (p *periodFlag) String() string {
	if length := time.Duration(*p); length%(24*time.Hour) == 0 {
		return strings.TrimSuffix((length/24).String(), "h0m0s") + "d"
	}
	return strings.Replace(time.Duration(*p).String(), "m0s", "m", 1)
}

func (p *periodFlag) Set(text string) error {
	length, ok := period.Parse(text)
	if !ok {
		return errors.New("write a length of time, such as 15m, 2h or 7d")
	}
	*p = periodFlag(length)
	return nil
}

package main

import (
	"errors"
	"strings"
	"time"
)

// period is a flag's length of time, which may also be given in days or weeks.
type period time.Duration

func (*period) Type() string { return "TIME" }

func (p *period) String() string {
	if length := time.Duration(*p); length%(24*time.Hour) == 0 {
		return strings.TrimSuffix((length/24).String(), "h0m0s") + "d"
	}
	return strings.Replace(time.Duration(*p).String(), "m0s", "m", 1)
}

func (p *period) Set(text string) error {
	scale := time.Duration(1)
	for unit, hours := range map[string]time.Duration{"d": 24, "w": 7 * 24} {
		if number, ok := strings.CutSuffix(text, unit); ok {
			text = number + "h"
			scale = hours
		}
	}
	length, err := time.ParseDuration(text)
	if err != nil || length <= 0 || length*scale/scale != length {
		return errors.New("write a length of time, such as 15m, 2h or 7d")
	}
	*p = period(length * scale)
	return nil
}

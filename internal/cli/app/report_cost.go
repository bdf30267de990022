package app

import (
	"slices"
	"time"

	"github.com/harness/harness/internal/gate/journal"
	"github.com/harness/harness/internal/host/event"
	"github.com/harness/harness/internal/host/hosts"
)

// GateTime is the time spent within the gate, without starting its process.
type GateTime struct {
	Calls   int     `json:"calls"`
	Median  float64 `json:"median_ms"`
	Slowest float64 `json:"slowest_ms"`
	Total   float64 `json:"total_ms"`
}

// TokenUse is the sum over the messages of the gate's sessions.
type TokenUse struct {
	event.Tokens
	Messages int `json:"messages"`
}

func gateTime(micros []int64) *GateTime {
	if len(micros) == 0 {
		return nil
	}
	slices.Sort(micros)
	var total int64
	for _, each := range micros {
		total += each
	}
	ms := func(micros int64) float64 { return float64(micros) / 1000 }
	return &GateTime{len(micros), ms(micros[len(micros)/2]), ms(micros[len(micros)-1]), ms(total)}
}

// tokenUse reads the transcripts of earlier sessions too, since they may have gone on. It also returns how many
// sessions of the period couldn't be measured.
func tokenUse(journals []journal.Journal, since time.Time) (use *TokenUse, unmeasured int) {
	messages, read := map[string]event.Tokens{}, map[string]bool{}
	for _, log := range journals {
		for record := range log.Sessions() {
			if record.Kind != journal.Session || read[record.Transcript] {
				continue
			}
			read[record.Transcript] = record.Transcript != ""

			h, _ := hosts.Named(record.Host)
			hasUsage := h.Transcripts != nil && h.Transcripts.Usage != nil
			isMeasured := hasUsage && h.Transcripts.Usage(record.Transcript, since, messages) == nil
			if !isMeasured && !record.Time.Before(since) {
				unmeasured++
			}
		}
	}

	if len(messages) == 0 {
		return nil, unmeasured
	}
	use = &TokenUse{Messages: len(messages)}
	for _, m := range messages {
		use.Input += m.Input
		use.Output += m.Output
		use.CacheRead += m.CacheRead
		use.CacheWrite += m.CacheWrite
	}
	return use, unmeasured
}

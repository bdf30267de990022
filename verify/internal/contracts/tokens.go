package contracts

import (
	"bytes"
	"encoding/binary"
	"slices"
)

// tokenSet finds many tokens in one pass over a text, however many there are.
type tokenSet struct {
	tokens map[string]bool
	// short are those without a whole window.
	short []string
	// lengths holds, by the hash of a window, the lengths of the tokens that may start with it.
	lengths [1 << 14][]int
	known   [1 << 14]bool
}

const window = 4

func hashOf(text []byte) uint32 { return binary.LittleEndian.Uint32(text) * 2654435761 >> 18 }

func newTokenSet(tokens []string) *tokenSet {
	set := &tokenSet{tokens: map[string]bool{}}
	for _, token := range tokens {
		switch {
		case token == "":
		case len(token) < window:
			set.short = append(set.short, token)
		default:
			hash := hashOf([]byte(token))
			set.tokens[token] = true
			set.known[hash] = true
			if !slices.Contains(set.lengths[hash], len(token)) {
				set.lengths[hash] = append(set.lengths[hash], len(token))
			}
		}
	}
	return set
}

// find returns the offset at which each token first occurs.
func (set *tokenSet) find(text []byte) map[string]int {
	found := map[string]int{}
	for _, token := range set.short {
		if at := bytes.Index(text, []byte(token)); at >= 0 {
			found[token] = at
		}
	}

	for at := 0; at+window <= len(text); at++ {
		hash := hashOf(text[at:])
		if !set.known[hash] {
			continue
		}
		for _, length := range set.lengths[hash] {
			if candidate := text[at:min(at+length, len(text))]; set.tokens[string(candidate)] {
				if _, again := found[string(candidate)]; !again {
					found[string(candidate)] = at
				}
			}
		}
	}
	return found
}

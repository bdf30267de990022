//go:build embedgate

package main

import (
	_ "embed"

	"github.com/harness/harness/internal/release"
)

// embeddedGate is cmd/harness-gate, built for the same system. scripts/build.sh supplies the file through an overlay,
// so it is never in the checkout.
//
//go:embed harness-gate.bin
var embeddedGate string

func init() { release.EmbeddedGate = embeddedGate }

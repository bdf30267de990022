#!/bin/sh
# Builds harness, with harness-gate embedded, into the file $1. Further arguments go to both runs of go build.
# It runs in the root of the checkout.
set -eu
out=$1
shift
# A dynamically linked binary starts more slowly, and the gate starts on every tool call.
export CGO_ENABLED=0
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT

# Without a version control stamp, the gate's bytes depend on its source alone.
go build "$@" -buildvcs=false -o "$stage/harness-gate" ./cmd/harness-gate
# Git for Windows has paths of its own, which go can't read from a file.
gate=$({ cygpath -m "$stage/harness-gate" 2>/dev/null || printf %s "$stage/harness-gate"; } | sed 's/["\\]/\\&/g')
printf '{"Replace": {"cmd/harness/harness-gate.bin": "%s"}}\n' "$gate" >"$stage/overlay.json"
go build "$@" -tags embedgate -overlay "$stage/overlay.json" -o "$out" ./cmd/harness

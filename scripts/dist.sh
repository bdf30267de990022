#!/bin/sh
# Builds a static harness for each system into a folder, as archives with checksums.
set -eu
mkdir -p "$1"
out=$(cd "$1" && pwd)
version=$(go run ./cmd/harness version | cut -d' ' -f2)
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
cp LICENSE README.md "$stage"
for system in linux_amd64 linux_arm64 darwin_amd64 darwin_arm64; do
	GOOS=${system%_*} GOARCH=${system#*_} sh scripts/build.sh "$stage/harness" -trimpath -ldflags=-s
	tar -czf "$out/harness_${version}_$system.tar.gz" -C "$stage" harness LICENSE README.md
done
cd "$out"
if command -v sha256sum >/dev/null; then sum=sha256sum; else sum='shasum -a 256'; fi
$sum "harness_${version}"_*.tar.gz >checksums.txt

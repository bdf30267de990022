package disk

import (
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Decode returns a file's content as text, by its byte order mark if it has one.
func Decode(content []byte) string {
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), content) // it replaces what it can't decode
	return string(text)
}

// ReadText is [Read] and [Decode].
func ReadText(path string, limit int64) (string, error) {
	content, err := Read(path, limit)
	return Decode(content), err
}

// PlainText is [Decode] with every CRLF as LF.
func PlainText(content []byte) string { return strings.ReplaceAll(Decode(content), "\r\n", "\n") }

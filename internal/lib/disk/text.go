package disk

import (
	"bytes"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// This file is all that harness knows of encodings and line ends. A reader takes Decode or PlainText. An editor that
// must keep every other byte takes CutBOM, and writes new lines with LineEnd.

const bom = "\uFEFF"

// Decode returns a file's content as text, by its byte order mark if it has one.
func Decode(content []byte) string {
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), content) // it replaces what it can't decode
	return string(text)
}

// PlainText is [Decode] with every CRLF as LF.
func PlainText[T string | []byte](content T) string {
	return strings.ReplaceAll(Decode([]byte(content)), "\r\n", "\n")
}

// ReadText is [Read] and [Decode].
func ReadText[P ~string](path P, limit int64) (string, error) {
	content, err := Read(path, limit)
	return Decode(content), err
}

// EncodeLike is the inverse of [Decode]. It returns text in the encoding of original, and with its byte order mark.
func EncodeLike(original []byte, text string) ([]byte, error) {
	for mark, codec := range map[string]encoding.Encoding{
		bom:        unicode.UTF8BOM,
		"\xFF\xFE": unicode.UTF16(unicode.LittleEndian, unicode.UseBOM),
		"\xFE\xFF": unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
	} {
		if bytes.HasPrefix(original, []byte(mark)) {
			return codec.NewEncoder().Bytes([]byte(text))
		}
	}
	return []byte(text), nil
}

// CutBOM splits UTF-8 into its byte order mark, which may be empty, and the rest. It copies and decodes nothing, so
// mark followed by rest is the same bytes.
func CutBOM[T string | []byte](content T) (mark, rest T) {
	if len(content) >= len(bom) && string(content[:len(bom)]) == bom {
		return content[:len(bom)], content[len(bom):]
	}
	return content[:0], content
}

// LineEnd returns the first line end in text, or LF if it has none.
func LineEnd(text string) string {
	if at := strings.IndexByte(text, '\n'); at > 0 && text[at-1] == '\r' {
		return "\r\n"
	}
	return "\n"
}

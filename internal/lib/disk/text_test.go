package disk_test

import (
	"testing"

	"github.com/harness/harness/internal/lib/disk"
)

func TestEachEncodingReadsTheSameAndIsWrittenBack(t *testing.T) {
	for name, content := range map[string]string{
		"UTF-8":             "é\r\nb",
		"UTF-8 with a mark": "\uFEFFé\r\nb",
		"UTF-16LE":          "\xFF\xFE\xE9\x00\r\x00\n\x00b\x00",
		"UTF-16BE":          "\xFE\xFF\x00\xE9\x00\r\x00\n\x00b",
	} {
		if got := disk.PlainText(content); got != "é\nb" {
			t.Errorf("%s reads as %q", name, got)
		}

		text := disk.Decode([]byte(content))
		if got, err := disk.EncodeLike([]byte(content), text); string(got) != content || disk.LineEnd(text) != "\r\n" {
			t.Errorf("%s is written back as %q: %v", name, got, err)
		}
	}
}

func TestCutBOMKeepsEveryByte(t *testing.T) {
	for content, wantMark := range map[string]string{"": "", "\xEF": "", "a\uFEFF": "", "\uFEFF": "\uFEFF", "\uFEFF\xFF": "\uFEFF"} {
		if mark, rest := disk.CutBOM(content); mark != wantMark || mark+rest != content {
			t.Errorf("%q is cut into %q and %q", content, mark, rest)
		}
	}
}

package patch_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/harness/harness/internal/lib/patch"
)

func TestFiles(t *testing.T) {
	const envelope = "*** Begin Patch\n"
	for text, want := range map[string]string{
		"--- a/src/x\t2026\n+++ b/src/x\n@@ -1 +1,2 @@\n-old\n+new\r\n+\n": `src/x [], src/x ["new" ""]`,

		"--- a/x\n+++ /dev/null\n@@ -1 +0,0 @@\n-old\n": "x deleted [], /dev/null []",
		"rename from old\nrename to a b\n":              "old deleted [], a b []",
		"no patch, though it says --- a/x ":             "",

		"--- a/b/x\n+++ /dev/null\n":       "b/x deleted [], /dev/null []",
		"rename from a/x\nrename to b/x\n": "a/x deleted [], b/x []",

		"--- a/x.sql\n+++ b/x.sql\n@@ -1 +1 @@\n--- old\n+new\n--- a/y\n+++ b/y\n": `x.sql [], x.sql ["new"], y [], y []`,

		envelope + "*** Update File: a\n*** Move to: b\n+new\n*** Delete File: c\n": `a deleted [], b ["new"], c deleted []`,
		envelope + "*** Add File: a: b\n+one\n+++ two\n":                            `a: b ["one" "++ two"]`,
		envelope + "*** Update File: a\n--- a removed SQL comment\n":                "a []",
	} {
		var got []string
		for _, file := range patch.Files(text) {
			if file.Deleted {
				file.Path += " deleted"
			}
			got = append(got, fmt.Sprintf("%s %q", file.Path, file.Added))
		}
		if strings.Join(got, ", ") != want {
			t.Errorf("%q: got %s, want %s", text, strings.Join(got, ", "), want)
		}
	}
}

package access_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/harness/harness/internal/cmdline/program"
	"github.com/harness/harness/internal/cmdline/shell"
	"github.com/harness/harness/internal/gate/effects/access"
	"github.com/harness/harness/internal/gate/effects/gitcmd"
	"github.com/harness/harness/internal/lib/fspath"
	"github.com/harness/harness/internal/scratch"
)

func TestMain(m *testing.M) { os.Exit(scratch.Main(m)) }

func accessesOf(t *testing.T, p scratch.Project, text string) []access.Access {
	t.Helper()
	return read(t, p, text).Accesses
}

func read(t *testing.T, p scratch.Project, text string) access.Line {
	t.Helper()
	line, err := shell.Read(text, shell.Context{Dir: p.Root})
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	withGit, err := gitcmd.Read(nil, line)
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return access.Of(withGit)
}

// uses are the names of the files that a line shows, copies and writes, each sorted and joined by spaces.
type uses struct{ shows, copies, writes string }

// usesOf names the files from the project's root. A folder whose files are reached stands for those files.
func usesOf(t *testing.T, p scratch.Project, text string) uses {
	t.Helper()
	accesses := accessesOf(t, p, text)
	names := func(kind program.Use) string {
		var found []string
		for _, a := range accesses {
			if a.Kind&kind == 0 {
				continue
			}
			for _, path := range reached(a) {
				found = append(found, strings.TrimPrefix(filepath.Clean(path), p.Root+"/"))
			}
		}
		slices.Sort(found)
		return strings.Join(slices.Compact(found), " ")
	}
	return uses{names(program.Show), names(program.Copy), names(program.Write)}
}

func reached(a access.Access) []string {
	path := a.Path.String()
	if a.Tree == nil {
		return []string{path}
	}
	var files []string
	for file, err := range a.Tree.Files(nil, fspath.Of(path), ".") {
		if err != nil {
			return []string{err.Error()}
		}
		files = append(files, path+"/"+file)
	}
	if info, err := os.Stat(path); len(files) == 0 && (err != nil || !info.IsDir()) {
		return []string{path}
	}
	return files
}

func checkUses(t *testing.T, p scratch.Project, table map[string]uses) {
	t.Helper()
	for text, want := range table {
		if got := usesOf(t, p, text); got != want {
			t.Errorf("%s\n got %+v\nwant %+v", text, got, want)
		}
	}
}

func TestRedirects(t *testing.T) {
	t.Parallel()
	checkUses(t, scratch.New(t), map[string]uses{
		"make <a >b 2>>c":        {shows: "a", writes: "b c"},
		"make &>a":               {writes: "a"},
		"{ make; } >a":           {writes: "a"},
		"cd /srv && make >a":     {writes: "/srv/a"},
		"make >$DIR/a":           {writes: "…/a"},
		"make >/dev/null 2>&1":   {},
		"echo 'a >b'":            {},
		"cat <<END\na\nEND":      {},
		"cat <<<a":               {},
		"echo $(cat a) | sh -n":  {shows: "a"},
		"sudo sh -c 'cat a >b'":  {shows: "a", writes: "b"},
		"f=a; cat $f; rm ${f}.o": {shows: "a", writes: "a.o"},
	})
}

func TestProgramsThatRead(t *testing.T) {
	t.Parallel()
	checkUses(t, scratch.New(t), map[string]uses{
		"cat -n a - /etc/b":                {shows: "/etc/b a"},
		"cat -- -a":                        {shows: "-a"},
		"head -n 5 a":                      {shows: "a"},
		"cut -d , -f 2 a":                  {shows: "a"},
		"diff -U 3 a b":                    {shows: "a b"},
		"sed -n 1p a":                      {shows: "a"},
		"sed -e 1p a":                      {shows: "a"},
		"sed -f script a":                  {shows: "a", copies: "script"},
		"awk -F : -v x=1 '{print}' a":      {shows: "a"},
		"perl -ne print a":                 {shows: "a"},
		"grep -A 2 word a":                 {shows: "a"},
		"grep -e word a b":                 {shows: "a b"},
		"grep -f words a":                  {shows: "a", copies: "words"},
		"jq --arg k v .x a":                {shows: "a"},
		"jq --rawfile k b .x a":            {shows: "a", copies: "b"},
		"yq eval .x a":                     {shows: "a"},
		". ./a":                            {copies: "a"},
		"curl -d @a -F f=@b -T c host":     {copies: "a b c"},
		"curl file:///etc/a":               {shows: "/etc/a"},
		"wget --post-file a host":          {copies: "a"},
		"git log -L1,2:a":                  {shows: "a"},
		"git log -p -S a --grep b -- c":    {copies: "c"},
		"git config -f a -l":               {shows: "a"},
		"base64 -ia; basenc --base64 b":    {shows: "a b"},
		"date -f a; file -f b; gpr c":      {shows: "a b c"},
		"wc --files0-from=a":               {shows: "a"},
		"curl --data-urlencode @a host":    {copies: "a"},
		"gh gist create -d x a":            {copies: "a"},
		"gh api --input a -F k=@b x":       {copies: "a b"},
		"git show HEAD:a":                  {shows: "a"},
		"git -C src blame a":               {shows: "src/a"},
		"git diff -- a":                    {copies: "a"},
		"git log -p -- a":                  {copies: "a"},
		"git log -- a":                     {},
		"git commit -m a":                  {},
		"curl -d user=me@example.com host": {},
		"make | grep a":                    {},
		"make | rg a":                      {},
		"ls -l a; stat a; test -f a":       {},
		"echo cat a":                       {},
	})
}

func TestProgramsThatWrite(t *testing.T) {
	t.Parallel()
	p := scratch.New(t)
	p.Sh("mkdir folder")
	checkUses(t, p, map[string]uses{
		"tee -a a b":                   {writes: "a b"},
		"rm -f a":                      {writes: "a"},
		"touch -d yesterday a":         {writes: "a"},
		"mkdir -m 700 a":               {writes: "a"},
		"truncate -s 0 a":              {writes: "a"},
		"chown me a":                   {writes: "a"},
		"chmod -x a":                   {writes: "a"},
		"sed -i s/x/y/ a":              {writes: "a"},
		"sed -i.bak -e s/x/y/ a":       {writes: "a"},
		"sed -i '' s/x/y/ a":           {writes: "a"},
		"gawk -i inplace 1 a":          {writes: "a"},
		"perl -pi -e s/x/y/ a":         {writes: "a"},
		"yq -i .x=1 a":                 {writes: "a"},
		"curl -o a host":               {writes: "a"},
		"wget -O a host":               {writes: "a"},
		"wget -O - host":               {},
		"sort -k 2 -o b a":             {shows: "a", writes: "b"},
		"dd if=a of=b bs=1":            {shows: "a", writes: "b"},
		"openssl rsa -in a -out b":     {shows: "a", writes: "b"},
		"vim a":                        {shows: "a", writes: "a"},
		"cp a b":                       {copies: "a", writes: "b"},
		"cp src/a b folder":            {copies: "b src/a", writes: "folder/a folder/b"},
		"cp -t folder a":               {copies: "a", writes: "folder/a"},
		"install -m 755 a b":           {copies: "a", writes: "b"},
		"mv a b":                       {copies: "a", writes: "a b"},
		"ln -s a folder":               {copies: "a", writes: "folder/a"},
		"tar czf a.tgz -C src b":       {copies: "src/b", writes: "a.tgz"},
		"git rm a":                     {writes: "a"},
		"git mv a b":                   {writes: "a b"},
		"git checkout main -- a":       {writes: "a"},
		"git restore -SW a":            {writes: "a"},
		"git checkout main":            {},
		"git restore --staged a":       {},
		"git rm --cached a":            {},
		"git clean -n a":               {},
		"find . -name a; echo rm -f a": {},
	})
}

func TestFilesBelowAFolder(t *testing.T) {
	t.Parallel()
	p := scratch.New(t)
	p.Sh(`git init -q; echo '*.log' >.git/info/exclude; mkdir -p d/sub out
		echo x | tee d/.env d/a.go d/run.log >d/sub/b.go; git add d
		head -c 3000 /dev/zero >d/big; touch -t 200001010000 d/sub/old`)
	const all = "d/.env d/a.go d/big d/run.log d/sub/b.go d/sub/old"
	const goFiles = "d/a.go d/sub/b.go"
	// A plain "d" is the folder alone, without its files.
	checkUses(t, p, map[string]uses{
		"grep -r x":                       {shows: all},
		"grep x d":                        {shows: "d"},
		"grep -rl x d":                    {shows: "d"},
		"grep -r --include '*.go' x d":    {shows: goFiles},
		"grep -r --exclude-dir sub x d":   {shows: "d/.env d/a.go d/big d/run.log"},
		"rg x":                            {shows: "d/a.go d/big d/sub/b.go d/sub/old"},
		"rg --hidden x":                   {shows: "d/.env d/a.go d/big d/sub/b.go d/sub/old"},
		"rg -u x":                         {shows: "d/a.go d/big d/run.log d/sub/b.go d/sub/old"},
		"rg -uu x":                        {shows: all},
		"rg -t go x":                      {shows: goFiles},
		"rg -g '*.log' x":                 {shows: "d/run.log"},
		"rg -g '!sub' x":                  {shows: "d/a.go d/big"},
		"rg --files":                      {},
		"git grep -l x":                   {},
		"cat d/*.go":                      {shows: "d/a.go"},
		"rm -r d":                         {writes: all},
		"rm d":                            {writes: "d"},
		"cp -r d/sub out":                 {copies: "d/sub/b.go d/sub/old", writes: "out/sub/b.go out/sub/old"},
		"rsync -a --exclude old d/sub/ o": {copies: "d/sub/b.go", writes: "o/b.go"},
		"tar cf - --exclude old d/sub":    {copies: "d/sub/b.go"},
		"zip -r - d/sub -x '*old'":        {copies: "d/sub/b.go"},

		"find d -delete":                             {writes: all},
		"find d -name '*.go' -delete":                {writes: goFiles},
		"find d/sub ! -name '*.go' -delete":          {writes: "d/sub/old"},
		"find d -maxdepth 1 -name '*.go' -delete":    {writes: "d/a.go"},
		"find . -path '*/sub/*' -delete":             {writes: "d/sub/b.go d/sub/old"},
		"find . -regex '.*[.]go' -delete":            {writes: goFiles},
		"find d -type f -empty -delete":              {writes: "d/sub/old"},
		"find d -type l -delete":                     {},
		"find d -type f -size +2k -delete":           {writes: "d/big"},
		"find d -type f -size +3k -delete":           {},
		"find d -type f -size -1k -delete":           {writes: "d/sub/old"},
		"find d -type f -mtime +30 -delete":          {writes: "d/sub/old"},
		"find d/sub -type f -mmin -60 -delete":       {writes: "d/sub/b.go"},
		"find d -name '*.go' -exec cat {} +":         {shows: goFiles},
		"find d -name '*.go' | sort | xargs rm":      {writes: goFiles},
		"cd d && ls | xargs cat":                     {shows: "d/a.go d/big d/run.log"},
		"git ls-files '*.go' | xargs sed -i s/x/y/g": {writes: goFiles},
	})
}

// folderToSearch returns a project with a folder d, and all the files in that.
func folderToSearch(t *testing.T) (p scratch.Project, all string) {
	t.Helper()
	p = scratch.New(t)
	p.Sh("mkdir -p d/sub; echo x | tee d/a.go d/a.md d/sub/b.go >d/notes; touch d/empty")
	return p, "d/a.go d/a.md d/empty d/notes d/sub/b.go"
}

func TestFindWithANegatedGroup(t *testing.T) {
	t.Parallel()
	p, all := folderToSearch(t)
	checkUses(t, p, map[string]uses{
		`find d ! \( -name '*.go' -o -name '*.md' \) -delete`:          {writes: "d/empty d/notes"},
		`find d -not \( -name '*.go' \) -empty -delete`:                {writes: "d/empty"},
		`find d -not \( -path d/sub -prune \) -name '*.go' | xargs rm`: {writes: "d/a.go"},
		`find d \( -name '*.go' -o -name '*.md' \) -delete`:            {writes: "d/a.go d/a.md d/sub/b.go"},
		// Any other negated group narrows nothing.
		`find d ! \( -name '*.go' -size +1k \) -delete`:  {writes: all},
		`find d ! \( -empty \) -delete`:                  {writes: all},
		`find d ! \( \( -name a \) -mtime +1 \) -delete`: {writes: all},
	})
}

func TestFindWithAlternatives(t *testing.T) {
	t.Parallel()
	p, all := folderToSearch(t)
	checkUses(t, p, map[string]uses{
		`find d -name '*.md' -o -name notes | xargs rm`:                   {writes: "d/a.md d/notes"},
		`find d -name '*.md' -delete -o -name notes -delete`:              {writes: "d/a.md d/notes"},
		`find d -name '*.md' \( -mtime -1 -o -empty \) -delete`:           {writes: "d/a.md"},
		`find d -type f \( -name notes -o -name '*.md' \) -delete`:        {writes: "d/a.md d/notes"},
		`find d -path d/sub -prune -o -name '*.go' -print | xargs rm`:     {writes: "d/a.go"},
		`find d -type l -o -name '*.md' -delete`:                          {writes: "d/a.md"},
		`find d \( -name notes -o \( -name '*.md' -size -9 \) \) -delete`: {writes: "d/a.md d/notes"},
		// An alternative that has no name may reach any file.
		`find d \( -name '*.md' -o -mtime -1 \) -delete`: {writes: all},
		`find d -name '*.md' -o -type f | xargs rm`:      {writes: all},
		`find d -name '*.md' -delete -o -empty -delete`:  {writes: all},
	})
}

func TestWhole(t *testing.T) {
	t.Parallel()
	p := scratch.New(t)
	for text, want := range map[string]bool{
		"rm -r d":                    true,
		"find d -delete":             true,
		"find d -name a -delete":     false,
		"find d -size +1k -delete":   false,
		"find d -maxdepth 1 -delete": false,
		"grep -r --exclude a x d":    false,
		"rg x d":                     false,
	} {
		if got := accessesOf(t, p, text)[0].Tree.Whole(); got != want {
			t.Errorf("%s: got %t", text, got)
		}
	}
}

const unifiedDiff = "--- a/src/x\t2020-01-01\n+++ b/src/x\n@@ -1 +1 @@\n-old\n+new\n"

func TestPatchesInALine(t *testing.T) {
	t.Parallel()
	p := scratch.New(t)
	p.Write("fix.diff", unifiedDiff)
	const addition = "*** Begin Patch\n*** Add File: x\n+new\n*** End Patch\n"
	checkUses(t, p, map[string]uses{
		"patch -p1 <fix.diff":                       {shows: "fix.diff", writes: "src/x"},
		"patch -p1 -i fix.diff":                     {copies: "fix.diff", writes: "src/x"},
		"patch -p1 -d lib <fix.diff":                {shows: "fix.diff", writes: "lib/src/x"},
		"git apply fix.diff":                        {writes: "src/x"},
		"git apply <<'END'\n" + unifiedDiff + "END": {writes: "src/x"},
		"apply_patch '" + addition + "'":            {writes: "x"},
		"git apply --check fix.diff":                {},
		"git apply --cached fix.diff":               {},
		"cat fix.diff":                              {shows: "fix.diff"},
	})
}

func TestAnAccessNamesItsCommand(t *testing.T) {
	t.Parallel()
	var got []string
	for _, a := range accessesOf(t, scratch.New(t), "cat a; echo >b; rm c") {
		by := "a redirect"
		if a.By != nil {
			by = a.By.String()
		}
		got = append(got, fmt.Sprintf("%d: %s", a.Position, by))
	}
	slices.Sort(got)
	if want := []string{"0: cat a", "1: a redirect", "2: rm c"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

package main

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/harness/harness/internal/scratch"
	"github.com/harness/harness/internal/store/points"
	"github.com/harness/harness/internal/store/state"
)

// A point holds absolute paths, in lists that are named by their hashes. So a stored one has @ROOT@ for the folder, and
// @LIST-n@ for each hash that depends on it.

const keptForEver = "version: 1\ngates: [{name: recovery, kind: recovery, keep_for: 10000w, except: [.harness, .claude]}]\n"

// workOfEachKind makes the same commits each time. takeAllWork then destroys all that git couldn't give back.
const (
	workOfEachKind = `export GIT_AUTHOR_DATE='@1 +0000' GIT_COMMITTER_DATE='@1 +0000'
		git init -q -b main; echo 1 >a; echo .env >.gitignore; git add a .gitignore; git commit -qm start
		git switch -qc topic; echo 2 >a; git commit -qam topic; git switch -q main; echo stashed >a; git stash -q
		echo staged >a; git add a; echo changed >a; echo ignored >.env; echo untracked >"$(printf 'odd\nname')"; ln -s a link
		echo run >tool; chmod 750 tool`
	takeAllWork = `git reset -q --hard; git clean -qfx -e 'harness*'; git branch -qD topic; git stash clear`
)

func recordPoints(t *testing.T, file string) {
	t.Helper()
	p := scratch.New(t)
	p.Env = scratch.Env(scratch.New(t).Root)
	p.Write("harness.yaml", keptForEver)
	p.Sh(workOfEachKind + "; harness apply; printf '%s\\n' .harness/ .claude/ >>.git/info/exclude")
	hidden(t, p, takeAllWork)
	stored := decryptedStore(t, p)
	names := []string{p.Root, "@ROOT@", stateKey(p.Root), "@SHELF@"}
	for _, name := range slices.Sorted(maps.Keys(stored)) {
		if strings.HasPrefix(name, "objects/") && strings.Contains(stored[name], p.Root) {
			names = append(names, filepath.Base(name), fmt.Sprintf("@LIST-%d@", len(names)/2-1))
		}
	}
	archive := txtar.Archive{Comment: []byte("The recovery store of one release, each file with a newline added. It never changes.\n")}
	for _, name := range slices.Sorted(maps.Keys(stored)) {
		if spell := strings.NewReplacer(names...).Replace; holdsData(name, stored[name]) {
			archive.Files = append(archive.Files, txtar.File{Name: spell(name), Data: []byte(spell(stored[name]) + "\n")})
		}
	}
	scratch.In(t, ".").Write(file, string(txtar.Format(&archive)))
}

// decryptedStore returns the files of a project's store, with the objects plain as 0.2 had them. Encrypted ones can't be
// given another root. Package points tests their format.
func decryptedStore(t *testing.T, p scratch.Project) map[string]string {
	t.Helper()
	stored := storeOf(t, p).Tree(false)
	maps.DeleteFunc(stored, func(name, _ string) bool { return strings.HasPrefix(name, "encrypted") })

	store := points.In(state.Folder(filepath.Dir(storeOf(t, p).Root)))
	for queue := slices.Collect(maps.Values(stored)); len(queue) > 0; queue = queue[1:] {
		for _, hash := range regexp.MustCompile(`[0-9a-f]{64}`).FindAllString(queue[0], -1) {
			if content, err := store.Read(points.Object(hash)); err == nil {
				stored["objects/"+hash] = string(content)
				queue = append(queue, string(content))
			}
		}
	}
	return stored
}

func TestThePointsThatEachReleaseStoredStillRestore(t *testing.T) {
	t.Parallel()
	if *store != "" {
		recordPoints(t, "testdata/stored/points/"+*store+".txtar")
	}
	files, _ := filepath.Glob("testdata/stored/points/*.txtar")
	if len(files) == 0 {
		t.Fatal("nothing is stored")
	}
	for _, file := range files {
		p := scratch.New(t)
		p.Env = scratch.Env(scratch.New(t).Root)
		p.Sh(workOfEachKind)
		want := withoutGit(everything(t, p.Root, false))
		p.Sh(takeAllWork)
		text := strings.NewReplacer("@ROOT@", p.Root, "@SHELF@", stateKey(p.Root)).Replace(scratch.In(t, ".").Read(file))
		for _, f := range txtar.Parse([]byte(text)).Files {
			if list := filepath.Base(f.Name); strings.HasPrefix(list, "@") {
				text = strings.ReplaceAll(text, list, fmt.Sprintf("%x", sha256.Sum256(f.Data[:len(f.Data)-1])))
			}
		}
		for _, f := range txtar.Parse([]byte(text)).Files {
			storeOf(t, p).Write(f.Name, string(f.Data[:len(f.Data)-1]))
		}
		expect(t, listed(p)[0].Get("[call,files,lost.#,lacks.#]").Raw, `["printenv … | sh -e",7,7,0]`)
		p.Sh("harness restore last; grep -qx staged a.staged; rm a.staged; git show topic:a | grep -qx 2; git show stash:a | grep -qx stashed")
		if got := withoutGit(everything(t, p.Root, false)); !maps.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
		p.Sh("harness restore " + listed(p)[1].Get("id").Str + " harness.yaml; grep -q keep_for harness.yaml")
		storeOf(t, p).Sh("test ! -e objects; ! grep -r -e ignored -e keep_for .")
	}
}

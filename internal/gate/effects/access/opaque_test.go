package access_test

import (
	"maps"
	"slices"
	"testing"

	"github.com/harness/harness/internal/scratch"
)

func isOpaque(t *testing.T, p scratch.Project, text string) bool {
	t.Helper()
	return slices.Contains(slices.Collect(maps.Values(read(t, p, text).Opaque)), true)
}

func TestWhatOnlyReads(t *testing.T) {
	t.Parallel()
	p := scratch.New(t)
	for _, text := range []string{
		"cat a | grep -c x", "ggrep -r x .", "/usr/bin/sort -k2 a", "LC_ALL=C sort a", "export TOKEN=x; echo $TOKEN",
		"xxd a", "xxd -l 16 -s 4 a", "xxd -len 16 a", "base64 -w 0 a", "rg --pretty x", "time -p ls", "timeout 5 ls",
		"command -v rm", "sh -c 'ls | wc -l'", "bash -n run.sh", "python3 --version", "go version", "gofmt -l .",
		"find . -exec echo -delete \\;", "find . -name -delete", "parallel --dry-run rm -rf {} ::: src", "rm --help",
		"sed -n '1,20p;/w x/{p;q}' a", "sed -e 's/w /e /g' -e '$!N' a", "sed 's/[/]/w/' a", "sed '1i w x' a",
		"sed ':w;N;bw' a", `sed -n '\,w ,p' a`, "awk 'NR>1 {print $2}' a", "awk -F: '$3 >= 5 || /a|b/ {print}' a",
		"gh pr view 1", "gh -R a/b pr list", "gh issue -R a/b list", "gh run view 3 --log", "gh api repos/a/b/pulls",
		"gh secret list", "gh config get editor", "gh gist view 1", "hostname", "hash -r", "echo $PATH; ls",
		"gh auth status", "docker ps -a", "kubectl -n x get pods", "npm view left-pad",
		"git log -p", "git -c color.ui=never diff", "GIT_PAGER=cat git show", "git archive HEAD", "git branch -vv",
	} {
		if got := usesOf(t, p, text).writes; isOpaque(t, p, text) || got != "" {
			t.Errorf("%s: is opaque, or writes %q", text, got)
		}
	}
}

func TestWhatWritesAFileThatIsEasyToMiss(t *testing.T) {
	t.Parallel()
	p := scratch.New(t)
	for _, text := range []string{
		"xxd other.txt work.txt", "xxd -ps -c 8 other.txt work.txt", "uniq a work.txt", "sort --out=work.txt a",
		`awk '{print $1 ";" $2 > "work.txt"}' a`, `gawk '{printf("%s", $0) >> "work.txt"}' a`,
		"sed 's|a|b|w work.txt' a", "sed -n '/x/ w work.txt' a", "sed -e p -e 's/a/b/gw work.txt' a", "sed -I '' p work.txt",
		"git archive -o work.txt HEAD", "git log --output work.txt", "git stash list --output=work.txt",
		"/usr/bin/time -o work.txt ls", "base64 -o work.txt a", "less -o work.txt a", "tree -o work.txt",
		"git bundle create work.txt HEAD", "git config -f work.txt a.b c",
		"find . -fprint work.txt", "printf 'rm work.txt' | xargs -0 sh -c", "echo 'rm work.txt' | xargs -d '\\n' sh -c",
	} {
		if got := usesOf(t, p, text).writes; got != "work.txt" {
			t.Errorf("%s: writes %q", text, got)
		}
	}
}

func TestWhatMayWriteAnything(t *testing.T) {
	t.Parallel()
	p := scratch.New(t)
	for _, text := range []string{
		"make", "./ls", "bin/cat a", "/tmp/bin/cat a", "./env ls", "source env.sh", "sh run.sh", "npx tree", "uv run ls",
		"PATH=./bin:$PATH ls", "PATH=./bin:$PATH; ls", "env LD_PRELOAD=./x.so ls", "export PAGER=./x; git log",
		"hash -p ./x ls; ls", "for PATH in ./bin; do ls; done", "printf -v PATH ./bin; ls", "read PATH <a; ls",
		"fish --init-command=./x -c ls", "ls | xargs xxd", "find . -exec uniq {} +", "uniq $FILES",
		"rg --pre ./x y", "sort --compress-program=./x a", "sort $OPTIONS a", "wget https://example.com/a", "sudo -e a",
		"sed -nf script a", `sed "$SCRIPT" a`, "sed 's/a/b/e' a", "sed '1e ls' a", "sed 's/a' a", "awk -f script a",
		`awk '{system("x")}' a`, `awk '{print | "sh"}' a`, `awk '{"x" | getline}' a`, "awk '{print > $1}' a",
		"gh pr checkout 1", "gh run download 1", "gh pr view --web", "gh --unknown pr view", "gofmt -w .", "go env -w A=b",
		"git format-patch -1", "git bundle create a HEAD", "git grep -O./x a", "git -c diff.external=./x diff", "git add a",
	} {
		if !isOpaque(t, p, text) {
			t.Errorf("%s: is not opaque", text)
		}
	}
}

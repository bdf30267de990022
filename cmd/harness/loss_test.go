package main

import (
	"fmt"
	"regexp"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/harness/harness/internal/scratch"
	"github.com/harness/harness/internal/store/state"
)

// lossCase is some calls in the project of withWork, and what the last one loses.
type lossCase struct {
	name string
	// before is the person's doing. The gates can't see into a call that starts with "script: ".
	before string
	calls  []string
	// lost is what the newest point lists, and state is how that stands.
	lost, state string
	// told is "user", "agent", "both" or "".
	told string
}

const (
	script   = "script: "
	topic    = "git switch -qc topic; echo t >t; git add t; git commit -qm t; git switch -q main"
	conflict = "git switch -qc side; echo s >src/b; git commit -qm s src/b; git switch -q main; echo m >src/b; git commit -qam m; ! git merge side"
	ignore   = "printf '%s\\n' uploads/ shop.db repos/ apps/ dist/ '*.xml' '~$*' >>.git/info/exclude; "
	uploads  = ignore + "mkdir uploads; echo deed >uploads/deed.pdf; head -c 400000 /dev/urandom >shop.db"
	pictures = `mkdir ~/Pictures; for n in 1 2 3; do echo picture$n >~/Pictures/$n.jpg; done`
	filtered = `git config filter.up.clean 'tr a-z A-Z'; echo 'f filter=up' >.gitattributes; echo f >f; git add f .gitattributes; git commit -qm f; `
)

// play makes a call, which may be a prompt, a script or a Write, and returns all that the gates say.
func play(t *testing.T, p scratch.Project, call string) string {
	t.Helper()
	if text, isScript := strings.CutPrefix(call, script); isScript {
		file := "../" + state.Key(text) + ".sh"
		p.Write(file, text)
		return run(t, p, "sh "+file)
	}
	if name, isWrite := strings.CutPrefix(call, "Write "); isWrite {
		members := `"tool_name": "Write", "tool_input": {"file_path": "` + p.Path(name) + `", "content": "done"}`
		said := hook(p, "PreToolUse", members)
		p.Write(name, "done\n")
		return said + hook(p, "PostToolUse", members)
	}
	if call == "prompt" {
		return prompt(p)
	}
	return run(t, p, call)
}

var commandInNotice = regexp.MustCompile("run `([^`]+ restore [^`]+)`")

func (c lossCase) check(t *testing.T) {
	p := withWork(t, onlyRecovery)
	p.Sh(c.before)
	prompt(p)

	var said string
	var before map[string]string
	for _, call := range c.calls {
		before = withoutGit(everything(t, p.Root, false))
		said = play(t, p, call)
	}

	point := listed(p)[0]
	var lost []string
	for _, name := range point.Get("lost").Array() {
		lost = append(lost, name.Str)
	}
	expect(t, strings.Join(lost, " "), c.lost)
	expect(t, point.Get("state").Str, c.state)
	if why := p.Sh("harness why"); strings.Contains(why, "lost (") != (c.lost != "") || !strings.Contains(why, c.state) {
		t.Errorf("why says: %s", why)
	}

	toUser, toAgent := gjson.Get(said, "systemMessage").Str, gjson.Get(said, "hookSpecificOutput.additionalContext").Str
	if (toUser != "") != (c.told == "user" || c.told == "both") || (toAgent != "") != (c.told == "agent" || c.told == "both") {
		t.Fatalf("want %q to be told, and the gates said: %s", c.told, said)
	}
	expect(t, run(t, p, "touch ../next"), "")
	if c.told == "" || c.state == "unsaved" {
		return
	}

	p.Sh(commandInNotice.FindStringSubmatch(toUser + toAgent)[1])
	now := everything(t, p.Root, false)
	for _, name := range lost {
		if now[name] != before[name] && !strings.Contains(c.name, "staged") {
			t.Errorf("%s was %q, and is %q", name, before[name], now[name])
		}
	}
	expect(t, gjson.Get(p.Sh("harness restore --json"), `points.#(id=="`+point.Get("id").Str+`").state`).Str, "restored")
}

func checkLosses(t *testing.T, cases []lossCase) {
	t.Helper()
	t.Parallel()
	for _, c := range cases {
		t.Run(c.name, c.check)
	}
}

func calls(texts ...string) []string { return texts }

func TestALossThatNobodyAskedForIsTold(t *testing.T) {
	checkLosses(t, []lossCase{
		{"a script's reset", "", calls(script + wipe), ".env notes src/a", "missing", "both"},
		{"a failing script", "", calls(script + "rm notes; false"), "notes", "missing", "both"},
		{"a hard reset", "", calls("git reset --hard"), "src/a", "missing", "both"},
		{"a wildcard", "", calls("rm not*"), "notes", "missing", "both"},
		{"a version from history", "echo 2 >src/b; git commit -qm b src/b; echo 3 >src/b", calls(script + "git restore -s HEAD~1 src/b"), "src/b", "missing", "both"},
		{"a staged version", "echo 2 >src/b; git add src/b; echo 1 >src/b", calls("git reset -q"), "src/b", "missing", "both"},
		{"a changed operator", "echo 'a < b' >src/b; git commit -qm b src/b; echo 'a <= b' >src/b", calls(script + "git checkout src/b"), "src/b", "missing", "both"},
		{"a script's branch", topic, calls(script + "git branch -D topic"), "branch topic", "missing", "both"},
		{"a moved branch", topic, calls("git checkout -qB topic"), "branch topic", "missing", "both"},
		{"a detached commit", "git switch -q --detach; echo t >t; git add t; git commit -qm t", calls("git switch -q main"), "detached HEAD", "missing", "both"},
		{"a submodule's edit", "git init -q sub; echo 1 >sub/f; git -C sub add f; git -C sub commit -qm f; git add sub; git commit -qm sub; echo 2 >sub/f", calls(script + "git -C sub checkout ."), "sub/f", "missing", "both"},
		{"another work tree", "git worktree add -q ../wt; echo 2 >../wt/src/b", calls("git -C ../wt checkout ."), "wt/src/b", "missing", "both"},
		{"a script before a pull", "git commit -qam x", calls("sh -c 'git reset -q --hard HEAD~1' && git pull -q . main"), "branch main", "missing", "both"},
		{"a script before a touch", "echo 'git checkout .' >.git/wipe", calls("sh .git/wipe && touch src/a"), "src/a", "missing", "both"},
		{"a stash beside an edit", "git stash -q", calls(script + "git stash clear; echo other >>src/a"), "stash", "missing", "both"},
		{"the last turn's work", "", calls("echo 2 >new", "prompt", script+"rm new"), "new", "missing", "both"},
		{"the copy of what went earlier", "", calls("cp notes copy", "rm notes", script+"rm copy"), "copy", "missing", "both"},
		{"a file that was restored", "", calls(script+"rm notes", "harness restore last", script+"rm -f notes"), "notes", "missing", "both"},
		{"a sibling work tree", "git worktree add -q ../wt; echo 2 >../wt/w", calls(script + "git worktree remove -f ../wt"), "wt/w", "missing", "both"},
		{"moves to one place", pictures, calls(`for f in ~/Pictures/*.jpg; do mv "$f" ~/Pictures/album; done`), "Pictures/2.jpg", "missing", "both"},
		{"moves by a search", pictures, calls(`find ~/Pictures -name '*.jpg' -exec mv {} ~/Pictures/album \;`), ".jpg", "missing", "both"},
		{"moves through a pipe", pictures, calls(`cd ~/Pictures && ls *.jpg | xargs -I{} mv {} album`), "Pictures/2.jpg", "missing", "both"},
		{"names through a pipe", pictures, calls(`grep -l picture2 ~/Pictures/* | xargs rm`), "Pictures/2.jpg", "missing", "both"},
		{"a package that is named as output", "mkdir src/coverage; echo code >src/coverage/a.go", calls(script + "rm -r src/coverage"), "src/coverage/a.go", "missing", "both"},
		{"output with tracked files", "mkdir dist; echo 1 >dist/a; git add dist; git commit -qm d dist; echo new >dist/b", calls(script + "rm dist/b"), "dist/b", "missing", "both"},
	})
}

func TestIgnoredDataIsSavedAndItsLossIsTold(t *testing.T) {
	const behindBuilds = ignore + "mkdir -p apps/web; for n in $(seq 1200); do echo $n >apps/$n.json; done; echo KEY=a-rather-long-one >apps/web/.env"
	checkLosses(t, []lossCase{
		{"a folder", uploads, calls("rm -rf uploads"), "uploads/deed.pdf", "missing", "both"},
		{"a file in one", uploads, calls("rm uploads/deed.pdf"), "uploads/deed.pdf", "expected", "user"},
		{"a file", uploads, calls("rm shop.db"), "shop.db", "expected", "user"},
		{"a plain overwrite", uploads, calls("cp notes shop.db"), "shop.db", "missing", "both"},
		{"a script", uploads, calls(script + "git clean -qfdX"), ".env shop.db uploads/deed.pdf", "missing", "both"},
		{"a work tree's", "git worktree add -q ../wt; cd ../wt; mkdir uploads; echo d >uploads/d; cd -; " + ignore, calls("git worktree remove ../wt"), "wt/uploads/d", "missing", "both"},
		{"settings behind many files", behindBuilds, calls(script + "rm apps/web/.env"), "apps/web/.env", "missing", "both"},
		{"a database behind many files", behindBuilds + "; head -c 400000 /dev/urandom >shop.db", calls(script + "rm shop.db"), "shop.db", "missing", "both"},
		{"data that is named as output", "echo 'data/*' >>.git/info/exclude; mkdir -p data/target data/out; echo 4 >data/target/a.csv; echo 2 >data/out/b.csv; echo 3 >data/coverage.csv", calls("rm -rf data/*"), "data/coverage.csv data/out/b.csv data/target/a.csv", "missing", "both"},
		{"results in out", "echo out/ >>.git/info/exclude; mkdir out; echo 4 >out/run.csv; echo 2 >out/index.js", calls("rm -rf out"), "out/run.csv", "missing", "both"},
		{"a file that is emptied", uploads, calls(script + ": >uploads/deed.pdf"), "uploads/deed.pdf", "missing", "both"},
		{"one past the budget", behindBuilds, calls(script + "rm apps/1200.json"), "apps/1200.json", "unsaved", "both"},
		{"one past the budget by name", behindBuilds, calls("rm apps/1200.json"), "apps/1200.json", "expected", "user"},
		{"a folder of too many", ignore + "mkdir uploads; cd uploads; seq 5100 | xargs touch", calls(script + "rm -r uploads"), "uploads", "unsaved", "both"},
		{"a clone's commits", ignore + "git init -q repos/a; git -C repos/a commit -q --allow-empty -m only", calls(script + "rm -rf repos"), "repos/a/.git", "unsaved", "both"},
		{"a clone's edit", ignore + "git clone -q . repos/a; echo 2 >repos/a/src/b", calls(script + "rm -rf repos"), "repos/a/src/b", "missing", "both"},
		{"an edit under skip-worktree", "git update-index --skip-worktree src/b; echo mine >src/b", calls(script + "rm src/b"), "src/b", "missing", "both"},
		{"an edit under assume-unchanged", "git update-index --assume-unchanged src/b; echo mine >src/b", calls(script + "git show :src/b >src/b"), "src/b", "missing", "both"},
	})
}

func TestAnOverwriteIsALoss(t *testing.T) {
	const settings = "printf 'PORT=3000\\nKEY=hunter2\\n' >.env"
	checkLosses(t, []lossCase{
		{"a redirect", "", calls("echo done >notes"), "notes", "missing", "both"},
		{"cp", "", calls("cp src/b notes"), "notes", "missing", "both"},
		{"mv", "", calls("echo 2 >new", "mv new notes"), "notes", "missing", "both"},
		{"truncate", "", calls("truncate -s 0 notes"), "notes", "missing", "both"},
		{"a file tool", "", calls("Write notes"), "notes", "missing", "both"},
		{"a file tool on an edit", "", calls("Write src/a"), "src/a", "missing", "both"},
		{"a script", "", calls(script + "echo other >notes"), "notes", "missing", "both"},
		{"settings from a template", settings, calls(script + "printf 'PORT=3000\\nKEY=\\n' >.env"), ".env", "missing", "both"},
		{"settings from a long template", "seq -f KEY%g= 9 | tee .env.example >.env; echo STRIPE=mine >>.env", calls(script + "cp .env.example .env"), ".env", "missing", "both"},
		{"all but the heading", "(echo Notes; seq -f 'point %g' 20) >notes", calls("echo Notes >notes"), "notes", "missing", "both"},
		{"a checkout and a commit", "", calls(script + "git checkout -q .; echo later >>src/a; git commit -qam release"), "src/a", "missing", "both"},
		{"a checkout and an edit", "", calls(script + "git checkout -q .; echo later >>src/a"), "src/a", "missing", "both"},
		{"a file with a filter", filtered + "echo mine >>f", calls(script + "git checkout -q f"), "f", "missing", "both"},
		{"a picture", "head -c 5000 /dev/urandom >a.png", calls(script + "head -c 5000 /dev/urandom >a.png"), "a.png", "missing", "both"},
		{"a file that is too large", "echo video >v; truncate -s 11M v", calls(script + "echo other >v"), "v", "unsaved", "both"},
	})
}

func TestWhatACallAsksForIsOneLineAtMost(t *testing.T) {
	checkLosses(t, []lossCase{
		{"named files", "", calls("rm notes; git checkout src/a"), "notes src/a", "expected", "user"},
		{"a dropped stash", "git stash -q", calls("git stash drop"), "stash", "expected", "user"},
		{"a deleted branch", topic, calls("git branch -D topic"), "branch topic", "expected", "user"},
		{"the last turn's folder", "", calls("mkdir d; echo 2 >d/f", "prompt", "rm -r d"), "d/f", "expected", "user"},
		{"an amend that changes a line", "git commit -qam x; printf '1\\nother\\n' >src/a", calls("git commit -qa --amend -m y"), "branch main", "expected", ""},

		{"the turn's own file", "", calls("Write new", "rm new"), "new", "expected", ""},
		{"the turn's own branch", "git stash -qu", calls("git switch -qc b; echo 2 >t", "git add t; git commit -qm t", "git switch -q main; git branch -D b"), "branch b", "expected", ""},
		{"the turn's own stash", "", calls("echo 2 >src/b", "git stash -q -- src/b", "git stash drop"), "stash", "expected", ""},
		{"a script on the turn's own work", "", calls("echo 2 >src/b; echo 3 >new", script+"git checkout src/b; rm new"), "new src/b", "missing", "agent"},
		{"a script on another's output", "", calls(script+"for n in $(seq 20); do echo f$n >f$n; done", script+"rm f*"), "f1 f10", "missing", "agent"},
	})
}

func TestEverydayWorkIsNoLoss(t *testing.T) {
	const build = script + "rm -rf dist gen; mkdir dist gen; echo $$ | tee dist/app.js gen/$$.txt >version.txt"
	var cases []lossCase
	for _, c := range [][]string{
		{"an edit", "", script + "echo more | tee -a notes .env >>src/a"},
		{"an edit in place", "", "sed -i s/untracked/other/ notes && sh -c :"},
		{"a formatter", `echo "f(a,b, 'c')" >notes`, script + `printf 'f(\n  a,\n  b,\n  "c",\n);\n' >notes`},
		{"a formatter on white space", "echo ' 1 ' >src/b", script + "echo 1 >src/b"},
		{"a renamed word", "echo 'let total = price * count' >>src/b", script + "sed -i s/total/sum/ src/b"},
		{"a build", "mkdir dist; echo old >dist/old.js", build, "prompt", build},
		{"a compiler's lib", "echo lib/ >>.git/info/exclude; mkdir lib; echo a >lib/index.js; echo b >lib/index.d.ts", script + "rm -r lib"},
		{"a generator's site", "echo site/ >>.git/info/exclude; touch mkdocs.yml; mkdir site; echo a >site/logo.png", script + "rm -r site"},
		{"a framework's assets", "echo /public/assets >>.git/info/exclude; mkdir -p public/assets; echo a >public/assets/logo.png", script + "rm -r public"},
		{"a test's database", "echo '*.db' >>.git/info/exclude; echo a >app_test.db", script + "rm app_test.db"},
		{"generated code", "printf '// Code generated. DO NOT EDIT.\\n' >api.go; seq -f 'old %g' 20 >>api.go", script + "sed -i '2,$d' api.go; echo new >>api.go"},
		{"a linter on the session's own line", "sleep 0.05; git status", "echo 'import os' >>src/b", "prompt", script + "sed -i.tmp /import/d src/b; rm src/b.tmp"},
		{"moves into a folder", pictures + "; mkdir ~/album", `find ~/Pictures -name '*.jpg' -exec mv {} ~/album \;`, "ls ~/album/*.jpg | xargs -I{} mv {} ~/Pictures; sh -c :"},
		{"a bundle", "echo assets/ >>.git/info/exclude; mkdir assets; echo a >assets/app-3f2a9c1b.js", script + "rm -r assets"},
		{"a program that was built", "cp /bin/true app", script + "rm app"},
		{"a report and a lock file", ignore + "echo r >test-results.xml; echo l >'~$plan.docx'; echo 2 >run.log", script + "rm test-results.xml ~\\$plan.docx run.log"},
		{"dependencies", "mkdir node_modules env; echo m | tee node_modules/m env/pyvenv.cfg >env/lib", script + "rm -r node_modules env"},
		{"ignored data that changes", uploads, script + "echo other | tee shop.db >uploads/deed.pdf"},
		{"a clean file that is written over", "", "Write src/b"},
		{"the session's own file, again", "", "echo 2 >new", "prompt", "Write new"},

		{"a commit", "", script + "git add .; git commit -qm x; git switch -q --detach HEAD~1"},
		{"an edit that is committed", "", script + "echo tidy | tee -a notes >>src/a; git add .; git commit -qm x; git switch -q --detach HEAD~1"},
		{"an edit that is staged", "git add src/a; echo 3 >>src/a", script + "echo tidy >>src/a; git add ."},
		{"a squash", "git commit -qam a; git add notes; git commit -qm b", script + "git reset -q --soft HEAD~2; git commit -qm ab"},
		{"an undone commit", "", "git reset -q --soft HEAD~1"},
		{"an amend", "", "git commit -qa --amend -m other"},
		{"a script's rebase", topic + "; git commit -qam m; git switch -q topic", script + "git rebase -q main"},
		{"a merged branch", "git branch merged", script + "git branch -D merged"},
		{"a branch that was squashed in", topic + "; git merge -q --squash topic; git commit -qm t", "git branch -D topic"},
		{"an aborted merge", conflict, "git merge --abort"},
		{"one side of a conflict", conflict, script + "git checkout --theirs src/b"},
		{"a stash", "git add src/a; echo 3 >src/a", script + "git stash -qa"},
		{"a popped stash", "git stash -qu", script + "git stash pop"},
		{"a stash that is merged in", "seq 9 >src/b; git commit -qm b src/b; echo mine >>src/b; git stash -q; sed -i.x 1d src/b; git commit -qam up", script + "git stash pop"},
		{"a commit that was only visited", "git switch -q --detach $(git commit-tree -m theirs HEAD^{tree})", "git switch -q main"},

		{"a work tree with the same .env", "git worktree add -q ../wt; cp .env ../wt; sleep 0.05", "git worktree remove ../wt"},
		{"work in another work tree", "git worktree add -q ../wt; echo w >../wt/w; git -C ../wt commit -q --allow-empty -m w", script + "cd ../wt; rm w; git commit -q --amend --allow-empty -m v"},
		{"a script's move", ignore + "mkdir uploads", script + "mv notes src/notes; mv .env uploads/old"},
		{"a file that is packed and unpacked", "gzip notes; sleep 0.05", "gunzip notes.gz; gzip src/a"},
		{"a move out of the project", "mkdir d; echo d >d/f", "mv d ../d"},
		{"a copy of a committed file", "cp src/b copy; touch empty", script + "rm copy empty"},
		{"converted line ends", `git config core.autocrlf true; printf 'x\r\n' >notes`, script + "git stash -qu"},
		{"a filtered file that was only touched", filtered + "touch -t 200101010000 f", script + "rm f"},
	} {
		cases = append(cases, lossCase{name: c[0], before: c[1], calls: c[2:]})
	}
	checkLosses(t, cases)
}

func TestTheAgentIsNotUrgedToRestoreIgnoredFiles(t *testing.T) {
	p := withWork(t, onlyRecovery)
	p.Sh(uploads)
	toAgent := func(call string) string {
		return gjson.Get(play(t, p, call), "hookSpecificOutput.additionalContext").Str
	}

	for _, call := range []string{"rm -r uploads", "Write .env"} {
		if said := toAgent(call); said == "" || commandInNotice.MatchString(said) {
			t.Errorf("after %s, the agent was told: %q", call, said)
		}
	}
	p.Sh(commandInNotice.FindStringSubmatch(toAgent(script + "rm notes shop.db"))[1] + "; test -e notes; test ! -e shop.db")

	p.Sh("mkdir uploads; for n in $(seq 9); do echo $n >uploads/$n.pdf; done")
	command := commandInNotice.FindStringSubmatch(toAgent(script + "rm -r notes uploads"))[1]
	if p.Sh(command + "; test -e notes; test ! -e uploads"); strings.Count(command, "--except") != 1 {
		t.Errorf("the command is %s", command)
	}
}

func TestWorkThatIsPutBackByHandStaysRestored(t *testing.T) {
	p := withWork(t, onlyRecovery)
	mine := p.Read("src/a")
	play(t, p, script+"git checkout -q src/a")

	p.Write("src/a", p.Read("src/a")+"something else\n")
	expect(t, listed(p)[0].Get("state").Str, "missing")
	p.Write("src/a", mine+"and more\n")
	p.Sh("git commit -qam more")
	expect(t, listed(p)[0].Get("state").Str, "restored")
}

// startJob has a call start a script in the background, and returns what lets that go on and waits for its end.
func startJob(t *testing.T, p scratch.Project, text string) (finish func()) {
	t.Helper()
	p.Write("../job.sh", "read x <../go; "+text)
	p.Sh("rm -f ../go ../done; mkfifo ../go")
	expect(t, run(t, p, "(sh ../job.sh; touch ../done) >/dev/null 2>&1 &"), "")

	finish = sync.OnceFunc(func() { p.Sh("echo >../go; until [ -e ../done ]; do sleep 0.01; done") })
	t.Cleanup(finish)
	return finish
}

func TestWhatABackgroundJobLosesLaterIsTold(t *testing.T) {
	t.Parallel()
	for _, next := range []string{"prompt", "ls", "make", "Write new"} {
		t.Run(next, func(t *testing.T) {
			p := withWork(t, onlyRecovery)
			finish := startJob(t, p, "rm notes")
			expect(t, play(t, p, "echo more >>notes")+play(t, p, "Write other")+prompt(p), "")

			finish()
			expect(t, play(t, p, next), "lost during or after `(sh ../job.sh")
			p.Sh("harness restore last; grep -q more notes")

			// With the job gone, what goes between calls is the person's doing.
			expect(t, prompt(p), "")
			p.Sh("rm notes")
			expect(t, prompt(p)+play(t, p, "make"), "")
		})
	}
}

func TestARunningServerDrawsNoNotice(t *testing.T) {
	p := withWork(t, onlyRecovery)
	p.Sh(uploads + "; mkdir dist; echo a >dist/a.js")
	startJob(t, p, ":")

	for round := range 3 {
		p.Sh(fmt.Sprintf("rm dist/*; echo %d | tee dist/%[1]d.js server.log >shop.db; echo more >>notes", round))
		expect(t, play(t, p, "ls")+play(t, p, "Write new")+play(t, p, "make")+prompt(p), "")
	}

	// Once it has served for a while, it isn't blamed for what the person discards.
	jobs := stateFiles(t, p, "projects/*/jobs")[0]
	root := scratch.In(t, "/")
	root.Write(jobs, regexp.MustCompile(`"started":"\d+`).ReplaceAllString(root.Read(jobs), `"started":"2001`))
	expect(t, prompt(p), "")
	p.Sh("rm notes")
	if said := prompt(p); runtime.GOOS == "linux" && said != "" {
		t.Error(said)
	}
}

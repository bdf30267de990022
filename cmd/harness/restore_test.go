package main

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/harness/harness/internal/scratch"
)

// leaveOpen starts a run of sqlite3 that leaves its rows in the -wal file, as a running server does.
const leaveOpen = `sqlite3 shop.db '.dbconfig no_ckpt_on_close on' `

func insertRows(count string) string {
	return `'with recursive n(i) as (select 1 union all select i+1 from n where i<` + count +
		`) insert into t select hex(randomblob(20)) from n'`
}

// withDatabase returns a project with an ignored database of 100 rows, all of them in its -wal file.
func withDatabase(t *testing.T) scratch.Project {
	t.Helper()
	if _, err := exec.LookPath("sqlite3"); err != nil {
		t.Skip("sqlite3 is not installed")
	}

	p := withWork(t, onlyRecovery)
	p.Sh(`echo 'shop.db*' >>.git/info/exclude
		sqlite3 shop.db 'pragma journal_mode=wal; create table t(x); create index i on t(x)'
		` + leaveOpen + insertRows("100") + `; test -s shop.db-wal`)
	prompt(p)
	return p
}

func expectRows(t *testing.T, p scratch.Project, count string) {
	t.Helper()
	if got := p.Sh(`sqlite3 shop.db 'pragma integrity_check; select count(*) from t'`); got != "ok\n"+count+"\n" {
		t.Errorf("want a sound database of %s rows, got %q", count, got)
	}
}

func TestClosingADatabaseIsNoLoss(t *testing.T) {
	p := withDatabase(t)
	expect(t, hidden(t, p, "sqlite3 shop.db "+insertRows("2000")+"; test ! -e shop.db-wal"), "")
	id := listed(p)[0].Get("id").Str

	out, _ := p.Try("harness restore last")
	expect(t, out, "no point of this project has a loss")
	out, status := p.Try("harness restore " + id + " shop.db-wal")
	expect(t, out, "only comes back with its database")
	if status != 1 {
		t.Errorf("a sidecar alone exits with %d", status)
	}
	expectRows(t, p, "2100")
}

func TestALossBesideADatabaseLeavesItAlone(t *testing.T) {
	p := withDatabase(t)
	expect(t, hidden(t, p, "rm notes; sqlite3 shop.db "+insertRows("2000")), "lost earlier work: notes.")

	p.Sh("harness restore last; test -e notes; test ! -e shop.db-wal")
	expectRows(t, p, "2100")
}

func TestADatabaseComesBackWithItsSidecars(t *testing.T) {
	p := withDatabase(t)
	// The -wal file is past the size up to which ignored files are saved.
	p.Sh(leaveOpen + insertRows("5000"))
	expect(t, hidden(t, p, "rm shop.db*"), "lost earlier work: shop.db.")

	p.Sh("harness restore last")
	expectRows(t, p, "5100")
}

func TestANewDatabaseIsNotTheOneWhoseRowsWereInItsSidecar(t *testing.T) {
	const recreate = `sqlite3 shop.db 'pragma journal_mode=wal; create table t(x); create index i on t(x)'`
	for name, hasLaterRows := range map[string]bool{"empty": false, "with later rows": true} {
		t.Run(name, func(t *testing.T) {
			p := withDatabase(t)
			p.Sh("cp shop.db .git/main-file")
			expect(t, hidden(t, p, "rm shop.db*"), "lost earlier work: shop.db.")
			p.Sh(recreate + "; cmp shop.db .git/main-file")

			if hasLaterRows {
				p.Sh(leaveOpen + insertRows("3"))
				out, status := p.Try("harness restore last")
				if expect(t, out, "changed since"); status != 1 {
					t.Errorf("restore exits with %d", status)
				}
				p.Sh("harness restore last shop.db")
			} else {
				expect(t, p.Sh("harness restore last"), "restored shop.db")
			}
			expectRows(t, p, "100")
		})
	}
}

func TestARestoredDatabaseGetsNoLaterSidecar(t *testing.T) {
	p := withDatabase(t)
	p.Sh("sqlite3 shop.db vacuum; test ! -e shop.db-wal")
	hidden(t, p, "sqlite3 shop.db "+insertRows("2000")+"; "+leaveOpen+"'delete from t where rowid % 2'")

	p.Sh("harness restore " + listed(p)[0].Get("id").Str + " shop.db")
	expectRows(t, p, "100")

	// What the restore wrote over comes back whole too.
	p.Sh("harness restore " + listed(p)[0].Get("id").Str + " shop.db")
	expectRows(t, p, "1050")
}

func TestATextThatIsNamedLikeASidecarIsALoss(t *testing.T) {
	p := withWork(t, onlyRecovery)
	p.Sh("echo diary >notes-journal")
	prompt(p)

	expect(t, hidden(t, p, "rm notes-journal"), "lost earlier work: notes-journal.")
	expect(t, p.Sh("harness restore last; cat notes-journal"), "diary")
}

func TestLastIsTheLossThatWasTold(t *testing.T) {
	t.Parallel()
	for name, later := range map[string][]string{
		"the agent's own file": {"echo probe >probe.py", "rm probe.py"},
		"a squash": {
			"git commit -q --allow-empty -m a; git commit -qm b src/a", "git reset -q --soft HEAD~2; git commit -qm ab",
		},
	} {
		t.Run(name, func(t *testing.T) {
			p := withWork(t, onlyRecovery)
			prompt(p)
			expect(t, hidden(t, p, "rm notes"), "lost earlier work: notes.")
			for _, call := range later {
				expect(t, run(t, p, call), "")
			}

			expect(t, p.Sh("harness restore last"), "restored notes")
			expect(t, p.Sh("harness restore last"), "already there: notes")
			p.Sh(`test ! -e probe.py; test -z "$(git branch --list 'recovered/*')"`)
		})
	}
}

func TestLastGoesThroughTheToldLossesInTurn(t *testing.T) {
	p := withWork(t, onlyRecovery)
	p.Write("other", "more work")
	prompt(p)
	hidden(t, p, "rm notes other")
	older := listed(p)[0].Get("id").Str
	p.Sh("harness restore last other")
	hidden(t, p, "rm .env")

	out := p.Sh("harness restore last")
	expect(t, out, "restored .env")
	expect(t, out, "Also still missing: notes. `harness restore "+older+"`")

	// An edit doesn't make a restored file missing again.
	out = p.Sh("echo more >>.env; harness restore last")
	if expect(t, out, "restored notes"); strings.Contains(out, "still missing") {
		t.Error(out)
	}

	// With none left, it is the newest loss, told or not.
	expect(t, run(t, p, "rm src/a"), "")
	expect(t, p.Sh("harness restore last"), "restored src/a")
}

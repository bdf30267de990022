package proof_test

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/gofrs/flock"

	"github.com/harness/harness/internal/gate/proof"
	"github.com/harness/harness/internal/repo/worktree"
	"github.com/harness/harness/internal/store/state"
)

func on(tree string) proof.Record { return proof.Record{Content: worktree.Content{Tree: tree}} }

func add(t *testing.T, log proof.Log, records ...proof.Record) {
	t.Helper()
	for _, record := range records {
		if err := log.Add(record, time.Minute); err != nil {
			t.Fatal(err)
		}
	}
}

// trees returns the tree of each record, newest first.
func trees(t *testing.T, log proof.Log) string {
	t.Helper()
	records, err := log.Records()
	if err != nil {
		t.Fatal(err)
	}

	var names []string
	for _, content := range proof.Contents(records) {
		names = append(names, content.Tree)
	}
	return strings.Join(names, " ")
}

func TestARecordReplacesOnlyOneOfTheSameRun(t *testing.T) {
	a := on("a").Content
	for _, c := range []struct {
		name string
		last proof.Record
		want string
	}{
		{"the same content", on("a"), "a b"},
		{"a failure on the same content", proof.Record{Content: a, Failure: "failed"}, "a b"},
		{"other content", on("c"), "c b a"},
		{"another session", proof.Record{Content: a, Session: "two"}, "a b a"},
		{"other input", proof.Record{Content: a, Input: "x.go"}, "a b a"},
	} {
		log := proof.Of(state.Folder(t.TempDir()), "project", "make test")
		add(t, log, on("a"), on("b"), c.last)
		if got := trees(t, log); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestALogKeepsItsNewestRecords(t *testing.T) {
	log := proof.Of(state.Folder(t.TempDir()), "project", "make test")
	for i := range 40 {
		add(t, log, on(fmt.Sprint(i)))
	}

	if kept := strings.Fields(trees(t, log)); len(kept) != 32 || kept[0] != "39" {
		t.Errorf("got %v", kept)
	}
}

func TestProofServesOneStepOfOneProject(t *testing.T) {
	home := state.Folder(t.TempDir())
	add(t, proof.Of(home, "project", "make", "test"), on("a"))

	for name, log := range map[string]proof.Log{
		"another project":  proof.Of(home, "other", "make", "test"),
		"another step":     proof.Of(home, "project", "make", "lint"),
		"the words joined": proof.Of(home, "project", "maketest"),
	} {
		if got := trees(t, log); got != "" {
			t.Errorf("%s has proof on %q", name, got)
		}
	}
}

func TestAFailureThatCannotBeStoredWithdrawsAllProof(t *testing.T) {
	home := state.Folder(t.TempDir())
	log := proof.Of(home, "project", "make test")
	add(t, log, on("a"))

	locks, _ := filepath.Glob(home.Path("proof/*/*.lock"))
	if len(locks) != 1 {
		t.Fatalf("the locks are %v", locks)
	}
	lock := flock.New(locks[0])
	if err := lock.Lock(); err != nil {
		t.Fatal(err)
	}
	defer lock.Close()

	if err := log.Add(on("b"), time.Millisecond); !errors.Is(err, state.ErrLocked) || trees(t, log) != "a" {
		t.Errorf("after a success, got %v and proof on %q", err, trees(t, log))
	}
	if err := log.Add(proof.Record{Failure: "failed"}, time.Millisecond); err == nil || trees(t, log) != "" {
		t.Errorf("after a failure, got %v and proof on %q", err, trees(t, log))
	}
}

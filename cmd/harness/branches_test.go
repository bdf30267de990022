package main

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/harness/harness/internal/scratch"
)

// gateBlock returns a gate as people write one, with a line for each key.
func gateBlock(name, mode string) string {
	return fmt.Sprintf("  - name: %s\n    kind: command\n    mode: %s\n    hint: Ask.\n    commands: [%[1]s]\n", name, mode)
}

// TestBranchesWhoseManifestsMergeHaveSnapshotsThatMerge has two branches each add, change or remove a gate, or add a
// hook. The new names sort next to each other.
func TestBranchesWhoseManifestsMergeHaveSnapshotsThatMerge(t *testing.T) {
	const head = "version: 1\nrequires: {harness: '>= 0.2'}\nhosts: [claude, codex]\nhooks:\n"
	hooks := []string{"  - {name: first, event: Stop, command: first}\n", "  - {name: last, event: Stop, command: last}\n"}
	gates := []string{"  - name: recovery\n    kind: recovery\n"}
	for _, name := range []string{"d", "a", "z"} {
		gates = append(gates, gateBlock(name, "block"))
	}
	spell := func(hooks, gates []string) string {
		return head + strings.Join(hooks, "") + "gates:\n" + strings.Join(gates, "")
	}
	p := committedWith(t, spell(hooks, gates))
	random := rand.New(rand.NewPCG(2, 0))
	merges := 0
	for range 30 {
		for side, event := range []string{"PreToolUse", "SessionStart"} {
			name, at := "new-"+strconv.Itoa(side), 1+random.IntN(len(gates)-1)
			ownHooks, ownGates := slices.Clone(hooks), slices.Clone(gates)
			switch random.IntN(6) {
			case 0:
				ownGates[at] = strings.Replace(ownGates[at], "block", "ask", 1)
			case 1:
				ownGates = slices.Delete(ownGates, at, at+1)
			case 2:
				ownHooks = slices.Insert(ownHooks, side, fmt.Sprintf("  - {name: %s, event: %s, command: %[1]s}\n", name, event))
			default:
				ownGates = slices.Insert(ownGates, random.IntN(len(gates)+1), gateBlock(name, "block"))
			}
			p.Sh("git checkout -qf -B " + name + " main")
			p.Write("harness.yaml", spell(ownHooks, ownGates))
			p.Sh("harness apply; git commit -qam change")
		}
		out, status := p.Try("git merge -q --no-edit new-0")
		if strings.Contains(out, "conflict in harness.yaml") {
			continue
		}
		if status != 0 {
			t.Fatalf("%s%s", out, p.Sh("git diff; git diff main new-0 harness.yaml; git diff main new-1 harness.yaml"))
		}
		p.Sh("harness apply --check")
		merges++
	}
	if merges < 15 {
		t.Errorf("only %d pairs of manifests merged", merges)
	}
}

// In the order of names, both new gates would come last.
func TestTwoNewGatesMergeWhateverTheirNames(t *testing.T) {
	const head = "version: 1\ngates:\n"
	both := gateBlock("b", "block") + gateBlock("a", "block")
	p := committedWith(t, head+both)
	for name, gates := range map[string]string{"x": gateBlock("x", "ask") + both, "y": both + gateBlock("y", "ask")} {
		p.Sh("git checkout -qb " + name + " main")
		p.Write("harness.yaml", head+gates)
		p.Sh("harness apply; git commit -qam " + name)
	}
	p.Sh("git checkout -q main; git merge -q x; git merge -q --no-edit y; harness ci --strict")
	verdicts(t, p, "ask", "x", "y")
}

func TestMovingAGateChangesNeitherTheSnapshotNorADecision(t *testing.T) {
	const head = "version: 1\nrequires: {harness: '>= 0.2'}\ngates:\n"
	first, second := "  - {name: b, kind: command, commands: [uname]}\n", "  - {name: a, kind: command, commands: [uname]}\n"
	p := committedWith(t, head+first+second)
	expect(t, hook(p, "PreToolUse", line("uname")), "rule=a")
	p.Write("harness.yaml", head+second+first)
	p.Sh("harness apply --check; harness apply; git diff --exit-code .harness")
}

func monorepo(t *testing.T) scratch.Project {
	t.Helper()
	t.Parallel()
	p := scratch.New(t)
	p.Env = homeWithGate(t)
	p.Write("package.json", `{"private": true, "workspaces": ["packages/*"], "packageManager": "pnpm@9.0.0"}`)
	p.Write("pnpm-lock.yaml", "")
	p.Write(".env.example", "")
	for i := range 10 {
		p.Write(fmt.Sprintf("packages/p%d/package.json", i), "{}")
	}
	p.Sh("git init -q -b main; git add .; git commit -qm start; harness init; harness apply; git add .")
	return p
}

func TestTheFirstPullRequestOfAMonorepoIsShort(t *testing.T) {
	p := monorepo(t)
	added := p.Sh("git diff --cached --name-only | xargs cat")
	if lines := strings.Count(added, "\n"); lines >= 500 {
		t.Errorf("it has %d lines", lines)
	}
	p.Write("packages/new/package.json", "{}")
	p.Sh("git add .; git commit -qm wire; harness ci --strict")
}

func TestStartFoldersShareOneRecord(t *testing.T) {
	p := monorepo(t)
	const own = `{"model": "opus"}`
	p.Write("packages/p3/.claude/settings.json", own)
	p.Sh("sed -i.old 's/^# start_dirs/start_dirs/' harness.yaml; rm harness.yaml.old; harness apply; harness ci --strict")
	// The root, the package with a file of its own, and all others.
	if records := strings.Count(p.Read(".harness/last-apply.json"), "set -- claude PreToolUse;"); records != 3 {
		t.Errorf("the snapshot has the entry %d times", records)
	}
	p.Sh(`sed -i.old 's/"timeout": 60/"timeout": 6/' packages/p7/.claude/settings.json; rm packages/p7/.claude/*.old`)
	drift, _ := p.Try("harness apply")
	expect(t, drift, "packages/p7/.claude/settings.json")
	p.Sh("harness uninstall --force")
	expect(t, p.Sh("ls -d packages/*/.claude"), "packages/p3/.claude\n")
	expect(t, p.Sh("cat packages/*/.claude/*"), own)
}

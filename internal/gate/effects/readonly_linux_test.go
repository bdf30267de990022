package effects_test

import (
	"flag"
	"fmt"
	"hash/crc32"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/harness/harness/internal/cmdline/program"
	"github.com/harness/harness/internal/cmdline/shell"
	"github.com/harness/harness/internal/gate/effects"
	"github.com/harness/harness/internal/gate/effects/gitcmd"
	"github.com/harness/harness/internal/host/event"
	"github.com/harness/harness/internal/lib/fspath"
	"github.com/harness/harness/internal/repo/worktree"
	"github.com/harness/harness/internal/scratch"
)

var (
	seed      = flag.Uint64("seed", 1, "the seed of the commands that are really run")
	allOfHelp = flag.Bool("all-options", false, "really run every option that a program's help lists, not a sample")
)

// sandbox is a scratch repository in which commands run with no network, no other processes and no rights elsewhere.
type sandbox struct {
	scratch.Project
	t       *testing.T
	process syscall.SysProcAttr
}

func newSandbox(t *testing.T) *sandbox {
	t.Helper()
	const nobody = 65534
	// The test's own temporary directory is closed to other users.
	dir, err := os.MkdirTemp("", "read-only-")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(dir) })

	s := &sandbox{Project: scratch.In(t, dir+"/project"), t: t}
	s.Env = append(scratch.Env(dir+"/home"), "DOCKER_HOST=unix://"+dir+"/none", "TMPDIR="+dir+"/home")
	s.Sh(`mkdir ../home sub; git init -q; seq 3 | tee a.txt sub/c.txt >b.txt; git add .; git commit -qm start
		echo 'rm -f a.txt' >tool; chmod +x tool; echo 4 >>b.txt; git diff >sub/patch`)

	s.process.Cloneflags = syscall.CLONE_NEWNET | syscall.CLONE_NEWPID
	if os.Geteuid() == 0 {
		s.Sh(fmt.Sprintf("chown -R %d ..", nobody))
		s.process.Credential = &syscall.Credential{Uid: nobody, Gid: nobody}
	} else {
		s.process.Cloneflags |= syscall.CLONE_NEWUSER
		s.process.UidMappings = []syscall.SysProcIDMap{{ContainerID: os.Getuid(), HostID: os.Getuid(), Size: 1}}
	}
	if s.run("cat a.txt") != "1\n2\n3\n" {
		t.Skip("this system gives the test no namespaces of its own")
	}
	return s
}

// run returns the start of what some shell lines print. It ends one that doesn't end by itself, such as tail -f.
func (s *sandbox) run(lines ...string) string {
	const longest = 64 << 10
	script := fmt.Sprintf(`for line; do timeout -s KILL 0.3 bash -c "$line" 2>&1 </dev/null | head -c %d; done`, longest)
	cmd := exec.CommandContext(s.t.Context(), "sh", append([]string{"-c", script, "sh"}, lines...)...)
	cmd.Dir, cmd.Env, cmd.SysProcAttr = s.Root, s.Env, &s.process

	out, _ := cmd.Output() // most of the commands are nonsense, and fail
	return string(out)
}

// contents returns each file with its mode, but for the index, which git refreshes when it looks.
func (s *sandbox) contents() map[string]string {
	all := map[string]string{}
	err := filepath.Walk(s.Root, func(path string, info fs.FileInfo, err error) error {
		if name := strings.TrimPrefix(path, s.Root); err == nil && name != "/.git/index" {
			all[name] = info.Mode().String()
			if info.Mode().IsRegular() {
				all[name] += s.Read(name)
			}
		}
		return err
	})
	if err != nil {
		s.t.Fatal(err)
	}
	return all
}

// readOnlyCommands returns commands with each option of a row and a sample of those in the program's help, as far as
// harness takes them for read-only.
func (s *sandbox) readOnlyCommands(start string, listed program.Options, help string) []string {
	const sampled = 6
	random := rand.New(rand.NewPCG(*seed, uint64(crc32.ChecksumIEEE([]byte(start)))))
	pick := func(words ...string) string { return words[random.IntN(len(words))] }

	options := regexp.MustCompile(`(?m)(?:^|[\s\[|,])(--?[A-Za-z][\w-]*)`).FindAllStringSubmatch(help, -1)
	random.Shuffle(len(options), func(i, j int) { options[i], options[j] = options[j], options[i] })
	spellings := []string{"", ""}
	for i, option := range options {
		if *allOfHelp || i < sampled {
			spellings = append(spellings, option[1])
		}
	}
	for spec := range strings.FieldsSeq(string(listed)) {
		name := pick(strings.Split(strings.TrimRight(spec, "=?"), "|")...)
		spellings = append(spellings, "--"[:min(len(name), 2)]+name)
	}

	var commands []string
	for _, option := range spellings {
		value := pick(" ", " 1 ", " a.txt ", " new.txt ", " ./tool ", "=new.txt ")
		operands := pick("a.txt", "a.txt b.txt", "1 a.txt", "sub", "HEAD", "cat a.txt", "sub/patch", "")
		if strings.HasPrefix(value, "=") && !strings.HasPrefix(option, "--") {
			value = value[1:]
		}

		line := start + " " + option + value + operands
		setting := effects.Setting{Dir: s.Root, Repository: worktree.RepositoryOf(fspath.Of(s.Root)), Mode: effects.Explain}
		if !effects.Of(event.CallWith("Bash", "command", line), setting).MayWrite() {
			commands = append(commands, line)
		}
	}
	return commands
}

// expectNoChange really runs some commands, and names the first that changes a file.
func (s *sandbox) expectNoChange(commands []string) {
	s.t.Helper()
	before := s.contents()
	if s.run(commands...); maps.Equal(before, s.contents()) {
		return
	}

	again := newSandbox(s.t)
	before = again.contents()
	for _, command := range commands {
		if again.run(command); !maps.Equal(before, again.contents()) {
			s.t.Fatalf("with -seed %d, `%s` counts as read-only, and changes a file", *seed, command)
		}
	}
	s.t.Fatalf("with -seed %d, one of %q changes a file", *seed, commands)
}

// transparentRows yields the words that start each transparent program or subcommand, with its row.
func transparentRows(start string, row *program.Program, yield func(string, *program.Program)) {
	names := strings.Fields(row.Names)
	// Programs with subcommands are slow to start.
	if start != "" && !*allOfHelp {
		names = names[:1]
	}

	for _, name := range names {
		if row.Is(program.Transparent) {
			yield(start+name, row)
		}
		for i := range row.Subcommands {
			transparentRows(start+name+" ", &row.Subcommands[i], yield)
		}
	}
}

func TestReadOnlyProgramsChangeNothing(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)

	programs, commands := 0, 0
	for row := range program.All {
		transparentRows("", row, func(start string, row *program.Program) {
			name, _, _ := strings.Cut(start, " ")
			_, err := exec.LookPath(name)
			// These two would leave the sandbox's user.
			if (err != nil && !row.Is(program.Builtin)) || name == "sudo" || name == "doas" {
				return
			}

			lines := s.readOnlyCommands(start, row.AllOptions(), s.run(start+" --help"))
			s.expectNoChange(lines)
			programs, commands = programs+1, commands+len(lines)
		})
	}
	if t.Logf("%d commands of %d programs", commands, programs); commands < 300 {
		t.Error("too few commands count as read-only")
	}
}

func TestReadOnlyGitCommandsChangeNothing(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)

	commands := 0
	for _, name := range strings.Fields(s.run("git --list-cmds=main")) {
		call, _ := gitcmd.Parse(&shell.Command{Args: []shell.Word{"git", shell.Word(name)}})
		if !call.IsBuiltin() {
			continue
		}
		lines := s.readOnlyCommands("git "+name, program.Options(call.Options()), s.run("git "+name+" -h"))
		s.expectNoChange(lines)
		commands += len(lines)
	}
	if t.Logf("%d commands", commands); commands < 200 {
		t.Error("too few commands count as read-only")
	}
}

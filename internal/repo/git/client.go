package git

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/harness/harness/internal/lib/disk"
)

// ErrTimeout is the error for a query that git didn't answer in time.
var ErrTimeout = errors.New("git didn't answer in time")

// Client is what the queries of one decision share: a deadline, and a list of the times that git couldn't answer.
//
// Most lookups return no error, since "no such branch" is an answer. Whoever decides by them reads [Client.Failures]
// afterwards, to tell that answer from a git that is missing, is too slow, or can't open the repository.
type Client struct {
	// Deadline, if set, ends every query.
	Deadline time.Time
	// AssumedBranch, if set, answers [Repo.Branch] for a folder, for a call that is only imagined.
	AssumedBranch func(dir string) string
	// AssumesClean says, for such a call, that nothing is changed or staged, but for the files that its line names to
	// git.
	AssumesClean bool
	// StandIn, if set, is the folder in which git is asked about one that is gone, as a work tree of the past may be.
	StandIn string
	// AsksOnce says that no repository changes while the client is in use, so that each query runs only once.
	AsksOnce bool

	mutex    sync.Mutex
	failures []error
	// answers holds the output of lookups, by repository and arguments.
	answers map[string]string
	// replies holds, under AsksOnce, what git made of each query.
	replies map[string]reply
}

// reply is git's output, or its own failure.
type reply struct {
	out []byte
	err error
}

// start runs a query, unless the client asks once and has its reply.
func (r Repo) start(input []byte, args []string) ([]byte, error) {
	c := r.Client
	if c == nil || !c.AsksOnce {
		return r.startProcess(input, args)
	}
	key := strings.Join(slices.Concat([]string{r.Dir, string(input)}, r.Env, args), "\x00")
	c.mutex.Lock()
	known, isKnown := c.replies[key]
	c.mutex.Unlock()
	if isKnown {
		return known.out, known.err
	}
	out, err := r.startProcess(input, args)
	if errors.Is(err, ErrTimeout) {
		return out, err
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.replies == nil {
		c.replies = map[string]reply{}
	}
	c.replies[key] = reply{out, err}
	return out, err
}

// IsAssumedClean reports whether the repository's work tree counts as having no change. A folder outside git has none
// to assume that of.
func (r Repo) IsAssumedClean() bool {
	if r.Client == nil || !r.Client.AssumesClean {
		return false
	}
	_, inGit := TopLevel(disk.Resolve(r.Dir))
	return inGit
}

// At returns the repository that git finds from a directory. The client may be nil.
func (c *Client) At(dir string) Repo {
	if c != nil && c.StandIn != "" && !disk.Exists(dir) {
		return Repo{Dir: c.StandIn, Client: c, standsFor: dir}
	}
	return Repo{Dir: dir, Client: c}
}

// Failures returns the times that git couldn't answer, oldest first. A nil client has none.
func (c *Client) Failures() []error {
	if c == nil {
		return nil
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return slices.Clip(c.failures)
}

// FailureSince returns the first failure after that many, or nil.
func (c *Client) FailureSince(count int) error {
	if failures := c.Failures(); len(failures) > count {
		return failures[count]
	}
	return nil
}

// noteFailure tells the client of a query's error, unless that is git's answer about what was asked.
func (r Repo) noteFailure(err error) {
	const fatalStatus = 128
	// A line may name a folder that it only makes.
	if r.Client == nil || !disk.Exists(r.Dir) {
		return
	}
	if exit, ok := errors.AsType[*ExitError](err); ok {
		namesGitDir := func(variable string) bool { return strings.HasPrefix(variable, "GIT_DIR=") }
		isElsewhere := slices.ContainsFunc(r.Env, namesGitDir)
		_, inRepository := TopLevel(r.Dir)
		if exit.Status != fatalStatus || isElsewhere || !inRepository {
			return
		}
		// Git has one status for an unknown revision and for a repository that it can't open.
		if _, err = r.start(nil, []string{"rev-parse", "--git-dir"}); err == nil {
			return
		}
	}
	r.Client.mutex.Lock()
	defer r.Client.mutex.Unlock()
	r.Client.failures = append(r.Client.failures, err)
}

// lookUp returns the output of a query that is asked once for each client, or "" if it fails.
func (r Repo) lookUp(args ...string) string {
	return r.remembered(strings.Join(args, "\x00"), func() string {
		out, _ := r.Text(args...) // the client notes a failure
		return out
	})
}

// remembered returns the answer to a question, which is worked out once for each client, or "" if git fails meanwhile.
func (r Repo) remembered(question string, answer func() string) string {
	c := cmp.Or(r.Client, &Client{})
	key := strings.Join(slices.Concat([]string{r.Dir}, r.Env, []string{question}), "\x00")
	c.mutex.Lock()
	out, known := c.answers[key]
	c.mutex.Unlock()
	if known {
		return out
	}
	earlierFailures := len(c.Failures())
	out = answer()
	// A failure isn't remembered, so that whoever asks next hears of it too.
	if c.FailureSince(earlierFailures) != nil {
		return ""
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.answers == nil {
		c.answers = map[string]string{}
	}
	c.answers[key] = out
	return out
}

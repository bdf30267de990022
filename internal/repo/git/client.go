package git

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/harness/harness/internal/lib/fspath"
)

// ErrTimeout is the error for a query that git didn't answer in time.
var ErrTimeout = errors.New("git didn't answer in time")

// Client is the view of all repositories at one moment, such as one event. It runs each query once, and gives everyone
// who asks the same output or the same error.
type Client struct {
	*queries
	// giveUp, if set, is when this client stops waiting. The query goes on for those who can wait longer.
	giveUp time.Time
}

// queries is what the clients of one moment share.
type queries struct {
	source Source

	mutex    sync.Mutex
	deadline time.Time
	replies  map[string]*reply
}

// reply is git's output or its failure, once done is closed.
type reply struct {
	done   chan struct{}
	cancel context.CancelFunc
	out    []byte
	err    error
}

// NewClient returns a client that takes the state of work trees from a source.
func NewClient(source Source) *Client {
	return &Client{queries: &queries{source: source, replies: map[string]*reply{}}}
}

// At returns the repository that git finds from a directory. A nil client asks git anew each time.
func (c *Client) At(dir fspath.Path) Repo {
	if c == nil {
		return Repo{Dir: dir}
	}
	return Repo{Dir: c.source.Locate(dir), askedFor: dir, client: c}
}

// AtGitDir returns a repository by its git folder, for what needs no work tree.
func (c *Client) AtGitDir(gitDir fspath.Path) Repo {
	repo := c.At(gitDir)
	repo.Env = []string{"GIT_DIR=" + string(gitDir)}
	return repo
}

// SetDeadline has every query end by a moment.
func (c *Client) SetDeadline(moment time.Time) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.deadline = moment
}

// Deadline returns the moment of [Client.SetDeadline], or the zero time.
func (c *Client) Deadline() time.Time {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return c.deadline
}

// Until returns a client of the same moment that waits for git no longer than until a time.
func (c *Client) Until(giveUp time.Time) *Client { return &Client{c.queries, giveUp} }

// Close ends the queries for which nobody waits any more.
func (c *Client) Close() {
	c.mutex.Lock()
	replies := slices.Collect(maps.Values(c.replies))
	c.mutex.Unlock()

	for _, r := range replies {
		r.cancel()
		<-r.done
	}
}

// run returns the reply to a query, which it starts unless that has been done.
func (c *Client) run(repo Repo, input []byte, args []string) ([]byte, error) {
	var gaveUp <-chan time.Time
	if !c.giveUp.IsZero() {
		gaveUp = time.After(time.Until(c.giveUp))
	}

	r := c.replyTo(repo, input, args)
	select {
	case <-r.done:
		return r.out, r.err
	case <-gaveUp:
		return nil, ErrTimeout
	}
}

func (q *queries) replyTo(repo Repo, input []byte, args []string) *reply {
	key := strings.Join(slices.Concat([]string{string(repo.Dir), string(input)}, repo.Env, args), "\x00")
	q.mutex.Lock()
	defer q.mutex.Unlock()
	if known := q.replies[key]; known != nil {
		return known
	}

	hasDeadline := !q.deadline.IsZero()
	ctx, cancel := context.WithDeadline(context.Background(), cmp.Or(q.deadline, time.Now().Add(queryTimeout)))
	r := &reply{done: make(chan struct{}), cancel: cancel}
	q.replies[key] = r

	go func() {
		defer close(r.done)
		defer cancel()
		r.out, r.err = repo.startProcess(ctx, hasDeadline, input, args)

		// Under a later deadline, as for the next call of a replay, git gets another try.
		if errors.Is(r.err, ErrTimeout) {
			q.mutex.Lock()
			defer q.mutex.Unlock()
			delete(q.replies, key)
		}
	}()
	return r
}

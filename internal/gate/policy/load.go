package policy

import (
	"bytes"
	"errors"
	"fmt"
	"time"

	"github.com/harness/harness/internal/lib/disk"
	"github.com/harness/harness/internal/lib/jsonedit"
	"github.com/harness/harness/internal/project"
	"github.com/harness/harness/internal/repo/git"
	"github.com/harness/harness/internal/store/snapshot"
	"github.com/harness/harness/internal/store/state"
	"github.com/harness/harness/manifest"
)

const (
	// lastGoodFile, in a site's state, has the snapshot that the latest session started under.
	lastGoodFile = "last-good.json"
	// pinFile, in a session's state, has the snapshot that it runs under.
	pinFile = "policy.json"
)

// Load returns the policy that a new session would get from a site: that of its snapshot or, failing that, the last
// good one. Without either, the policy is empty, and its faults say so.
func Load(site project.Site) *Policy {
	p, err := readSnapshot(site)
	return orLastGood(site, p, err)
}

// orLastGood returns a snapshot's policy or, with the error of one that can't be read, what stands in for it.
func orLastGood(site project.Site, p *Policy, err error) *Policy {
	if err == nil {
		return p
	}
	fault := fmt.Sprintf("%s can't be read (%v), so ", site.Snapshot(), err)
	for _, name := range []string{lastGoodFile, state.Applied} {
		stored, _ := site.Store().Read(name) // the fault is told either way
		if p, err := Decode(stored); err == nil {
			p.Faults = append(p.Faults, fault+"the last good policy stays in force")
			return p
		}
	}
	return &Policy{Faults: []string{fault + "no gate is in force"}}
}

func readSnapshot(site project.Site) (*Policy, error) {
	content, err := disk.Read(site.Path(site.Snapshot()), snapshot.MaxSize)
	if err != nil {
		return nil, err
	}
	return decodeCurrent(content)
}

func decodeCurrent(content []byte) (*Policy, error) {
	p, err := Decode(content)
	if err != nil {
		return nil, err
	}
	p.snapshot = content
	return p, nil
}

// Pending returns how a manifest differs from the site's snapshot. Without a snapshot that can be read, all is new.
func Pending(site project.Site, m *manifest.Manifest) []manifest.Change {
	p, err := readSnapshot(site)
	if err != nil {
		p = &Policy{}
	}
	return p.ChangesTo(m)
}

// IsCurrent reports whether the policy is that of the site's snapshot, and no stand-in for it.
func (p *Policy) IsCurrent() bool { return p.snapshot != nil }

// KeepAsLastGood stores a current policy for [Load] to fall back on.
func (p *Policy) KeepAsLastGood(site project.Site) error {
	return site.Store().Save(lastGoodFile, p.snapshot)
}

// ForSession is [Load] for a session, given that session's state. A session whose policy guards itself is pinned to it,
// and takes on another snapshot only if apply wrote that or it is committed.
func ForSession(site project.Site, session state.Folder, guardsItself func(*Policy) bool) *Policy {
	var p *Policy
	content, err := disk.Read(site.Path(site.Snapshot()), snapshot.MaxSize)
	if err == nil {
		// Only the snapshot that the session is pinned to has a digest.
		if pinned, hasDigest := fromDigest(session, content); hasDigest {
			return pinned
		}
		p, err = decodeCurrent(content)
	}
	return withPin(site, session, orLastGood(site, p, err), guardsItself)
}

// withPin returns the policy that a session keeps, given the one that a new session would get, and pins it.
func withPin(site project.Site, session state.Folder, p *Policy, guardsItself func(*Policy) bool) *Policy {
	pin, pinErr := session.Read(pinFile)
	isPinned := pin != nil && bytes.Equal(pin, p.snapshot)
	if pin != nil && !isPinned && !isVouchedFor(site, p, pin) {
		if kept, err := Decode(pin); err == nil {
			how := " was changed, but not by `harness apply` or by git"
			if !p.IsCurrent() {
				how = " can't be read"
			}
			kept.Faults = append(kept.Faults, site.Snapshot()+how+", so this session keeps the policy that it had")
			return kept
		}
	}
	// Where the pin can't be changed, the snapshot itself is in force for this event.
	guarded := guardsItself(p)
	if pin != nil && !isPinned {
		pinErr = errors.Join(pinErr, session.Remove(digestFile))
	}
	if guarded && p.IsCurrent() && !isPinned {
		pinErr = errors.Join(pinErr, session.Save(pinFile, p.snapshot))
	} else if !guarded && pin != nil {
		_ = session.Remove(pinFile) // one that stays is only compared again
	}
	// Most sessions make many calls, and one that makes a single call is spared the write.
	if guarded && isPinned {
		_ = session.Save(digestFile, digestOf(p)) // it only saves time
	}
	lacksSessionID := session == "" && site.Store() != ""
	if guarded && pinErr != nil && !lacksSessionID {
		p.Faults = append(p.Faults, "this session would not notice a change of "+site.Snapshot()+", since "+pinErr.Error())
	}
	return p
}

// isVouchedFor reports whether a policy says the same as the pinned one, the last applied one or the committed one.
func isVouchedFor(site project.Site, p *Policy, pin []byte) bool {
	if !p.IsCurrent() {
		return false
	}
	wanted := jsonedit.Canonical([]byte(p.stored))
	isIn := func(content []byte) bool {
		stored, err := snapshot.Policy(content)
		return err == nil && jsonedit.Canonical([]byte(stored.Raw)) == wanted
	}
	applied, _ := site.Store().Read(state.Applied) // one that can't be read vouches for nothing
	if isIn(pin) || isIn(applied) {
		return true
	}
	const patience = 3 * time.Second
	committed, err := git.Repo{Dir: site.Root, Patience: patience}.Blob("HEAD:./"+site.Snapshot(), snapshot.MaxSize)
	return err == nil && isIn(committed)
}

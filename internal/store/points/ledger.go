package points

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/harness/harness/internal/lib/disk"
	"github.com/harness/harness/internal/lib/jsonedit"
	"github.com/harness/harness/internal/store/state"
)

// block is the least that a file takes of a disk.
const block = 4 << 10

// cost returns the room that a file of some size takes.
func cost(size int64) int64 { return max(1, (size+block-1)/block) * block }

// usable returns what points and objects may take. The rest of the limit is for folders and bookkeeping.
func (t Terms) usable() int64 { return t.Limit - t.Limit/16 }

// roomOnDisk returns what may be added before the disk is nearly full, since its last room is for the person's work.
func (s Store) roomOnDisk() int64 {
	const mostKeptFree = 256 << 20
	free, size := disk.Space(string(s.folder))
	if size == 0 {
		return math.MaxInt64
	}
	return free - min(size/20, mostKeptFree)
}

// Check returns why nothing could be saved now. It writes nothing.
func (s Store) Check() error {
	if err := s.folder.Usable(); err != nil {
		return err
	}
	if _, err := s.cipher(); err != nil && !errors.Is(err, state.ErrNoKey) {
		return err
	}
	if s.roomOnDisk() <= 0 {
		return fmt.Errorf("the disk that holds %s is nearly full", s.folder)
	}
	return nil
}

// ledger spares each write from counting what the store holds. A sweep makes it anew.
type ledger struct {
	// Used is no less than what the points and the objects take.
	Used int64 `json:"used"`
	// SweepAt is when a point will have been kept long enough, in milliseconds, or 0.
	SweepAt int64 `json:"sweep_at"`
	// Recent is what has been added to recent/ since that was last trimmed.
	Recent int64 `json:"recent,omitempty"`
}

const ledgerFile = "ledger"

// expect has a sweep follow a point's expiry. It waits a seventh of the point's life, so that one sweep takes many.
func (l *ledger) expect(p *Point) {
	at := p.keptUntil().Add(p.Expires.Sub(p.Time) / 7).UnixMilli()
	if l.SweepAt == 0 || at < l.SweepAt {
		l.SweepAt = at
	}
}

func (l *ledger) isDue(now time.Time) bool { return l.SweepAt != 0 && now.UnixMilli() > l.SweepAt }

func (s Store) readLedger() (*ledger, bool) {
	text, err := s.folder.Read(ledgerFile)
	book := &ledger{Used: -1}
	return book, err == nil && json.Unmarshal(text, book) == nil && book.Used >= 0
}

func (s Store) saveLedger(book *ledger) error {
	// With a fixed length, it is written over in place, which takes no new room and no rename.
	const width = 80
	return s.folder.Write(ledgerFile, 0, fmt.Appendf(nil, "%-*s", width, jsonedit.Marshal(book)))
}

// withLedger runs work under the store's lock, which the system releases if the process is killed.
func (s Store) withLedger(terms Terms, work func(*ledger) error) error {
	unlock, err := s.folder.Lock("store", terms.Patience())
	if err != nil {
		return err
	}
	defer unlock()
	if _, err := s.keys.load(state.Folder.CreateCipher); err != nil {
		return err
	}

	book, isSound := s.readLedger()
	if !isSound || !disk.IsFolder(s.objects()) {
		if err := s.mend(book, terms); err != nil {
			return err
		}
	}
	return work(book)
}

// mend makes the ledger and the folders of a store that is new, or in which something else has taken their place.
func (s Store) mend(book *ledger, terms Terms) error {
	err := s.folder.Remove(ledgerFile)
	for _, folder := range []state.Folder{s.objects(), s.shelves()} {
		if !disk.IsFolder(folder) {
			err = errors.Join(err, folder.Remove(""), folder.Create())
		}
	}
	if err != nil {
		return state.CannotStore(err)
	}
	return s.sweep(book, terms, reservation{})
}

// Expire removes the points that have been kept long enough, if any are due.
func (s Store) Expire(terms Terms) error {
	if book, isSound := s.readLedger(); !isSound || !book.isDue(terms.Now) {
		return nil
	}
	return s.withLedger(terms, func(book *ledger) error {
		if !book.isDue(terms.Now) {
			return nil
		}
		return s.sweep(book, terms, reservation{})
	})
}

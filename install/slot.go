package install

import (
	"slices"

	"github.com/harness/harness/internal/host"
	"github.com/harness/harness/internal/host/event"
	"github.com/harness/harness/internal/store/snapshot"
)

// slot is one handler in a settings file, whoever owns it.
type slot struct {
	host.Wired
	fingerprint snapshot.Fingerprint
	// command is its entry's, and index its place among the event's slots.
	command string
	index   int
	// taken says that a claim has it.
	taken bool
}

// fingerprintOf is the same for two entries that mean the same to a host.
func fingerprintOf(e host.Entry) snapshot.Fingerprint { return snapshot.FingerprintOf(e.Meaning()) }

func sameEntry(a, b snapshot.Entry) bool {
	return a.Event == b.Event && fingerprintOf(a.Entry) == fingerprintOf(b.Entry)
}

// is reports whether there is a slot, and it means the same as an entry.
func (s *slot) is(e host.Entry) bool { return s != nil && s.fingerprint == fingerprintOf(e) }

// runs reports whether the slot has an entry's command.
func (s *slot) runs(e host.Entry) bool {
	return s.command != "" && s.command == e.Command() && s.Args() == e.Args()
}

// scan returns an event's handlers in the order in which they stand.
func (m *merge) scan(event string) []*slot {
	var slots []*slot
	for i, wired := range m.target.Scan(m.doc, event) {
		slots = append(slots,
			&slot{Wired: wired, fingerprint: fingerprintOf(wired.Entry), command: wired.Command(), index: i})
	}
	return slots
}

// slotsOf returns an event's handlers as the file was read.
func (m *merge) slotsOf(event string) []*slot {
	slots, scanned := m.slots[slotKey{event: event}]
	if !scanned {
		slots = m.scan(event)
		m.slots[slotKey{event: event}] = slots
		for _, s := range slots {
			for _, key := range []slotKey{{event: event, fingerprint: s.fingerprint}, commandKey(event, s.command)} {
				m.slots[key] = append(m.slots[key], s)
			}
		}
	}
	return slots
}

// slotKey stands for the slots of an event: all, or those with a fingerprint or a command.
type slotKey struct {
	event, command string
	fingerprint    snapshot.Fingerprint
}

// commandKey stands for the slots that run a command. The blank keeps an empty command from standing for all slots.
func commandKey(event, command string) slotKey { return slotKey{event: event, command: command + " "} }

// equal returns the last free slot that means the same as an entry, or nil.
func (m *merge) equal(e host.Entry) *slot {
	return m.find(slotKey{event: e.Event, fingerprint: fingerprintOf(e)}, func(*slot) bool { return true })
}

// withCommand returns the last free slot that runs an entry's command, or nil. With skipForeign, it passes over the
// slots that an earlier apply recorded as someone else's.
func (m *merge) withCommand(e host.Entry, skipForeign bool) *slot {
	fits := func(s *slot) bool { return s.runs(e) && (!skipForeign || !m.foreign(s)) }
	return m.find(commandKey(e.Event, e.Command()), fits)
}

// find takes the last, since harness appends: of two equal handlers the later is its own.
func (m *merge) find(key slotKey, fits func(*slot) bool) *slot {
	m.slotsOf(key.event)
	for _, s := range slices.Backward(m.slots[key]) {
		if !s.taken && fits(s) {
			return s
		}
	}
	return nil
}

// gateSlots returns the free slots that run the launcher.
func (m *merge) gateSlots() []*slot {
	var slots []*slot
	for _, kind := range event.Kinds {
		for _, s := range m.slotsOf(m.target.EventName(kind)) {
			if !s.taken && m.target.IsGateEntry(s.Entry) {
				slots = append(slots, s)
			}
		}
	}
	return slots
}

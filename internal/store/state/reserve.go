package state

// The reserve is room that is set aside in a person's state, so that they can pause and uninstall on a full disk.
const (
	reserveFile = "reserve"
	reserveSize = 256 << 10
)

// KeepReserve sets the room aside, if there is any.
func KeepReserve() {
	if home := Home(); !home.Has(reserveFile) {
		_ = home.Save(reserveFile, make([]byte, reserveSize))
	}
}

// ReleaseReserve gives the room back, if it can. The write that needs it fails otherwise, and says why.
func ReleaseReserve() { _ = Home().Remove(reserveFile) }

package fspath

import "syscall"

// asOnDisk returns an entry that exists, under the name that its directory lists. That also undoes a short name such as
// PROGRA~1.
func asOnDisk(dir, entry Path) Path {
	wide, err := syscall.UTF16PtrFromString(string(entry))
	if err != nil {
		return entry
	}

	var found syscall.Win32finddata
	search, err := syscall.FindFirstFile(wide, &found)
	if err != nil {
		return entry
	}
	_ = syscall.FindClose(search) // nothing was written
	return dir.Join(syscall.UTF16ToString(found.FileName[:]))
}

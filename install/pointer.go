package install

import (
	"strings"
)

// A snapshot names the values in a settings file by JSON pointers.
const (
	rootPointer = "/"
	// itemMark ends the pointer of an item of a list.
	itemMark = "/-"
)

// pointerTo returns the pointer of the value that keys lead to.
func pointerTo(keys ...string) string {
	var pointer string
	for _, key := range keys {
		pointer = below(pointer, key)
	}
	return pointer
}

// below returns the pointer of a member.
func below(pointer, key string) string {
	// Two keys would read as a list's item and as the file, so they get escapes of their own.
	switch key {
	case "-":
		return pointer + "/~2"
	case "":
		return pointer + "/~3"
	}
	return pointer + "/" + strings.ReplaceAll(strings.ReplaceAll(key, "~", "~0"), "/", "~1")
}

// keysOf returns the keys on the way to a value, or to the list that holds it.
func keysOf(at string) []string {
	if at == rootPointer {
		return nil
	}
	keys := strings.Split(strings.TrimSuffix(at, itemMark), "/")[1:]
	for i := range keys {
		if strings.Contains(keys[i], "~") {
			keys[i] = strings.NewReplacer("~1", "/", "~0", "~", "~2", "-", "~3", "").Replace(keys[i])
		}
	}
	return keys
}

package portable

import (
	"strings"
	"testing"

	"golang.org/x/sys/windows"
)

func TestTheStateIsPrivate(t *testing.T) {
	m := wired(t, "gates:")
	rights, err := windows.GetNamedSecurityInfo(m.home.Path("state/harness"), windows.SE_FILE_OBJECT,
		windows.DACL_SECURITY_INFORMATION)
	if err != nil {
		t.Fatal(err)
	}

	// These are everyone, all users, all who have signed in, and the administrators.
	for _, group := range []string{"WD", "BU", "AU", "BA"} {
		if strings.Contains(rights.String(), ";"+group+")") {
			t.Errorf("the group %s may open the state: %s", group, rights)
		}
	}
}

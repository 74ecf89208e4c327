package screen

import (
	"io"
	"testing"
)

func TestOnlyWebAddressesAreOpened(t *testing.T) {
	t.Setenv("PATH", "") // no opener can run, should the guard fail
	for _, url := range []string{"", "file:///notes.txt", "--help"} {
		if err := NewDesktop(io.Discard).Open(url); err == nil || err.Error() != "it is not a web address" {
			t.Errorf("opening %q: %v", url, err)
		}
	}
}

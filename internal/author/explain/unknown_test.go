package explain

import (
	"strings"
	"testing"
)

func TestUnknownPathIsShownInWords(t *testing.T) {
	got := Printer{}.fact("files", map[string]any{"op": "write", "path": "${_}/${DIR}/a"})
	if !strings.HasPrefix(got, "write  <unknown>/${DIR}/a") {
		t.Errorf("got %q", got)
	}
}

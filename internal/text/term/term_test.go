package term

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

func TestSafe(t *testing.T) {
	for text, want := range map[string]string{
		"":                         "",
		`echo "naïve 日本" \ `:       `echo "naïve 日本" \ `,
		"\x1b[2Jgone":              `\x1b[2Jgone`,
		"a\r\nb\tc\x00\x7f":        `a\r\nb\tc\x00\x7f`,
		"\u009b31m":                `\u009b31m`,
		"rm \u202etxt.sh\u2066":    `rm \u202etxt.sh\u2066`,
		"a\u200bb\u2028\U000e0041": `a\u200bb\u2028\U000e0041`,
		"bad \xff\xc3 kept \ufffd": `bad \xff\xc3 kept ` + "\ufffd",
	} {
		if got := Safe(text); got != want {
			t.Errorf("Safe(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestStyleLeavesFilesPlain(t *testing.T) {
	file, err := os.Create(filepath.Join(t.TempDir(), "out"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = file.Close() })
	if got := NewStyle(file).Red("x"); got != "x" {
		t.Errorf("Red on a file = %q", got)
	}
}

func TestStyleOnATerminal(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("a pseudo-terminal's master is a terminal only on Linux")
	}
	pty, err := os.OpenFile("/dev/ptmx", os.O_RDWR, 0)
	if err != nil {
		t.Skip(err)
	}
	t.Cleanup(func() { _ = pty.Close() })
	for _, tt := range []struct{ term, noColor, want string }{
		{"xterm", "", "\x1b[31mx\x1b[0m"},
		{"xterm", "1", "x"},
		{"dumb", "", "x"},
	} {
		t.Setenv("TERM", tt.term)
		t.Setenv("NO_COLOR", tt.noColor)
		if got := NewStyle(pty).Red("x"); got != tt.want {
			t.Errorf("TERM=%s NO_COLOR=%s: Red = %q, want %q", tt.term, tt.noColor, got, tt.want)
		}
	}
}

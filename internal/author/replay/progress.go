package replay

import (
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/celgate/celgate/internal/text/term"
)

// ProgressBar returns an [Options.Progress] that draws on w, and a function
// that wipes it. Both do nothing unless w is a terminal.
func ProgressBar(w io.Writer) (draw func(done, total int64, events int), wipe func()) {
	if !term.IsTerminal(w) {
		return nil, func() {}
	}
	const width, clearLine = 30, "\r\x1b[K"
	var drawn time.Time
	return func(done, total int64, events int) {
		if time.Since(drawn) < 100*time.Millisecond {
			return
		}
		drawn = time.Now()
		bar := ""
		if total > 0 {
			done = min(done, total) // a live log grows
			full := int(width * done / total)
			bar = fmt.Sprintf("[%s%s] %3d%%  ", strings.Repeat("=", full), strings.Repeat(" ", width-full), 100*done/total)
		}
		fmt.Fprint(w, clearLine, bar, plural(events, "event"))
	}, func() { fmt.Fprint(w, clearLine) }
}

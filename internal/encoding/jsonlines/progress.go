package jsonlines

import (
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/celgate/celgate/internal/text/count"
	"github.com/celgate/celgate/internal/text/term"
)

// A Progress is told the bytes and events done. Total is 0 if it is not known.
type Progress func(done, total int64, events int)

// ProgressBar returns a Progress that draws on w, and a function
// that wipes it. Unless w is a terminal, draw is nil and wipe does nothing.
func ProgressBar(w io.Writer) (draw Progress, wipe func()) {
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
		fmt.Fprint(w, clearLine, bar, count.Of(events, "event"))
	}, func() { fmt.Fprint(w, clearLine) }
}

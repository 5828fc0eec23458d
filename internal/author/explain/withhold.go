package explain

import (
	"slices"

	"github.com/celgate/celgate/internal/facts/scripts"
)

// withoutCredentials keeps credential files out of a report's facts, and notes which.
// Otherwise explaining "source .env" would print the file, for an agent too.
type withoutCredentials struct {
	source scripts.Source
	report *Report
}

func (w withoutCredentials) Script(name string) scripts.File {
	file := w.source.Script(name)
	if !(scripts.Read{Name: name, File: file}).HoldsCredentials() {
		return file
	}
	if !slices.Contains(w.report.Withheld, file.Path) {
		w.report.Withheld = append(w.report.Withheld, file.Path)
	}
	return scripts.File{Path: file.Path, State: scripts.Exempt}
}

package audit

import (
	"slices"

	"github.com/celgate/celgate/internal/compiled"
	"github.com/celgate/celgate/internal/events"
	"github.com/celgate/celgate/policy"
)

// A Filter is what one log leaves out. The zero Filter leaves out nothing.
type Filter struct {
	Omit      []string          `json:"omit,omitzero"`      // kinds of content: prompt, input, output
	Decisions []policy.Decision `json:"decisions,omitzero"` // those to keep, or nil for all
}

// A rank orders the layers by authority, the highest first.
type rank int

const (
	systemRank rank = iota // also sources that were named, which have no layers
	userRank
	projectRank
	flagRank // of a log that no layer names
)

func rankOf(file policy.File) rank {
	switch file.Layer {
	case "", compiled.DefaultLayer, compiled.SystemLayer:
		return systemRank
	case compiled.UserLayer:
		return userRank
	}
	return projectRank
}

// filterOf works out what the log at an absolute path leaves out.
//
// A log belongs to the highest layer that names it, and no lower layer can take anything out of it.
// Content is left out if that layer or a higher one says so. Only that layer chooses the decisions.
func filterOf(p *policy.Policy, path string) (f Filter) {
	owner := flagRank
	for _, file := range p.Files {
		if namesLog(file, path) {
			owner = min(owner, rankOf(file))
		}
	}
	chooser := owner
	if owner == flagRank {
		chooser = systemRank // the flag may be an administrator's
	}
	for _, file := range p.Files {
		wanted := file.Log.Filter
		if wanted == nil || file.Untrusted || rankOf(file) > owner {
			continue
		}
		f.Omit = append(f.Omit, wanted.Omit...)
		if rankOf(file) == chooser && (file.Log.Path == "" || namesLog(file, path)) {
			f.Decisions = append(f.Decisions, wanted.Decisions...)
		}
	}
	if len(p.Faults) > 0 { // the file that could not be read may be the one that omits
		f.Omit = append(f.Omit, events.Contents()...)
	}
	slices.Sort(f.Omit)
	slices.Sort(f.Decisions)
	return Filter{Omit: slices.Compact(f.Omit), Decisions: slices.Compact(f.Decisions)}
}

// namesLog reports whether a file names the log at an absolute path.
func namesLog(file policy.File, path string) bool {
	return file.Log.Path != "" && sameLog(absolute(file.Log.Path), path)
}

// keeps reports whether the log gets a record of the entry.
func (f Filter) keeps(entry Entry) bool {
	return f.Decisions == nil || entry.Notable || entry.Refused != "" ||
		slices.Contains(f.Decisions, entry.Decision) || slices.Contains(f.Decisions, entry.Answer.Decision)
}

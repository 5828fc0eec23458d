package doctor

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/celgate/celgate/internal/audit"
	"github.com/celgate/celgate/policy"
)

// A Log is one decision log.
type Log struct {
	Path string `json:"path"`

	// Head is the last linked record, as `celgate log verify --head` takes it. It is empty if there is none yet.
	Head string `json:"head,omitzero"`

	audit.Filter
}

// addLogs lists the logs that a policy and a command line's flags name.
func (r *Report) addLogs(p *policy.Policy, flags ...string) {
	for _, log := range audit.Of(p, flags) {
		if slices.ContainsFunc(r.Logs, func(l Log) bool { return l.Path == log.Path() }) {
			continue
		}
		head, err := log.Head()
		if err != nil {
			r.warn(codeLogUnreadable, "the decision log cannot be read: %v", err)
		}
		r.Logs = append(r.Logs, Log{Path: log.Path(), Head: head.String(), Filter: log.Filter()})
	}
}

func (p printer) logs(all []Log) {
	p.heading("Decision logs")
	var rows [][]string
	for _, log := range all {
		row := []string{log.Path, cmp.Or(log.Head, "no linked record yet")}
		if log.Omit != nil {
			row = append(row, fmt.Sprint("omits ", log.Omit))
		}
		if log.Decisions != nil {
			row = append(row, fmt.Sprint("keeps ", log.Decisions))
		}
		rows = append(rows, row)
	}
	p.table("  ", rows)
	fmt.Fprintln(p.w)
}

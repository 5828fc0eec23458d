package compiled

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/celgate/celgate/policy"
)

// The layers that [Governs] knows by name.
const (
	DefaultLayer = "default"
	SystemLayer  = "system"
	UserLayer    = "user"
)

// Governs reports whether one layer's exceptions and its setting of approvals reach the hooks of
// another. The default layer has no file of its own to hold them, so those who can turn it off govern it.
func Governs(layer, other string) bool {
	return layer == other || other == DefaultLayer && (layer == SystemLayer || layer == UserLayer)
}

// AllowsApprovals reports whether `celgate approve` may lift the asks of a layer.
func (p *Policy) AllowsApprovals(layer string) bool {
	return !slices.ContainsFunc(p.Files, func(f File) bool { return f.NoApprovals && Governs(f.File.Layer, layer) })
}

// An Exception is a compiled exception.
type Exception struct {
	*policy.Exception

	// Test is its condition, as an allow that is in no chain. Like any allow, it holds only on what is known.
	Test Link
}

// The codes of the warnings about exceptions.
const (
	// CodeIdleException is a name in an exception that stands for no hook which it could waive.
	CodeIdleException = "idle-exception"
	// CodeExceptionExpired is an exception that no longer applies.
	CodeExceptionExpired = "exception-expired"
	// CodeExceptionExpiring is an exception that ends within two weeks.
	CodeExceptionExpiring = "exception-expiring"
)

const expiryNotice = 14 * 24 * time.Hour

// Expiries returns a warning for each exception that has expired, or soon will.
func (p *Policy) Expiries(now time.Time) (warnings policy.Diagnostics) {
	for _, e := range p.Exceptions {
		if e.Expires.After(now.Add(expiryNotice)) {
			continue
		}
		d, verb := e.Origin.Field("expires").Diagnostic(-1), "expires"
		d.Code, d.Hint = CodeExceptionExpiring, "ask its owner whether it is still needed"
		if !now.Before(e.Expires) {
			verb, d.Code, d.Hint = "expired", CodeExceptionExpired, "remove it, or have its owner renew it"
		}
		d.File = cmp.Or(d.File, e.Test.File.Name)
		d.Message = fmt.Sprintf("the exception of %s for %s %s %s", e.Owner, strings.Join(e.Hooks, ", "), verb, when(e.Expires.UTC()))
		if !slices.Contains(warnings, d) { // a file may be used twice
			warnings = append(warnings, d)
		}
	}
	return warnings
}

// when words an expiry with the date that its author wrote.
func when(end time.Time) string {
	if end.Equal(end.Truncate(24 * time.Hour)) {
		return "at the end of " + end.AddDate(0, 0, -1).Format(time.DateOnly) + " UTC"
	}
	return "at " + end.Format(time.RFC3339)
}

// Package ocsf turns decision logs into events of the Open Cybersecurity Schema Framework, for a SIEM.
package ocsf

import (
	"bufio"
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"strings"

	"github.com/celgate/celgate/internal/audit/trail"
	"github.com/celgate/celgate/internal/encoding/jsonval"
	"github.com/celgate/celgate/policy"
)

// Export writes one event a line for each record, in input order, and returns how many it wrote.
func Export(ctx context.Context, w io.Writer, source trail.Source) (events int, skipped trail.Skipped, err error) {
	out := bufio.NewWriterSize(w, 64<<10)
	encode := func(d *trail.Decision) ([]byte, error) { return jsonval.Marshal(eventOf(d)) }
	skipped, err = trail.Read(ctx, source, encode, func(line []byte) error {
		events++
		_, err := out.Write(append(line, '\n'))
		return err
	})
	return events, skipped, cmp.Or(err, out.Flush())
}

func eventOf(d *trail.Decision) event {
	userName, hostname := d.Caller()
	uid := uidOf(d)
	e := event{
		CategoryUID: applicationActivity, CategoryName: "Application Activity",
		ClassUID: apiActivity, ClassName: "API Activity",
		ActivityID: otherActivity, ActivityName: cmp.Or(d.Event.Name, unknown),
		TypeUID: 100*apiActivity + otherActivity,
		Time:    d.Time.UnixMilli(),
		Message: d.Decided.Reason,
		Metadata: metadata{
			Version: schemaVersion, Profiles: []string{"security_control"}, Product: product{"celgate", "celgate"},
			UID: uid, CorrelationUID: d.TraceID, IsTruncated: len(d.Cut) > 0,
		},
		Actor: actor{AppName: cmp.Or(d.Event.Agent.Host, unknown), User: named{userName}, Session: identified{d.Event.SessionID}},
		API: api{
			Operation: cmp.Or(d.Event.Tool, d.Event.Name, unknown),
			Service:   named{d.Event.MCP.Server},
			Request:   request{UID: cmp.Or(d.Event.ToolUseID, uid), Data: d.Event.Payload},
		},
		Source: endpoint{Hostname: hostname},
		Policy: policyOf(d),
		Unmapped: unmapped{
			Outcome: d.Outcome, User: d.User, Machine: d.Machine, Layers: d.Layers, Event: d.Event, Result: d.Result, Answer: d.Answer,
			DurationNS: d.DurationNS, Refused: d.Refused, Redacted: d.Redacted, Cut: d.Cut, Filter: d.Filter, Chain: d.Chain,
		},
	}
	e.Unmapped.Event.Payload = nil // the request has it
	if hostname == "" {
		e.Source.Name = unknown // the class requires an endpoint
	}
	action, disposition, severity := verdictOf(d)
	e.ActionID, e.Action = action.id, action.caption
	e.DispositionID, e.Disposition = disposition.id, disposition.caption
	e.SeverityID, e.Severity = severity.id, severity.caption
	return e
}

// uidOf is the same in every export of a record, so that a SIEM can drop repeats.
func uidOf(d *trail.Decision) string {
	if d.Chain != nil && d.Chain.Hash != "" {
		return d.Chain.Hash
	}
	content, _ := jsonval.Marshal(d.Record) // it was read from JSON, whose spelling may differ between copies
	return fmt.Sprintf("%x", sha256.Sum256(content))
}

func policyOf(d *trail.Decision) rule {
	r := rule{Name: strings.Join(d.Hooks(), ", "), UID: d.Digest}
	if layer := d.Delivered(); layer.Bundle != nil && r != (rule{}) {
		r.Version = fmt.Sprintf("%s/%d", layer.Bundle.Name, layer.Bundle.Serial)
	}
	return r
}

func verdictOf(d *trail.Decision) (action, disposition, severity choice) {
	switch outcome := d.Outcome; {
	case outcome == trail.Denied:
		return actionDenied, dispositionBlocked, severityMedium
	case outcome == trail.Held:
		return actionDenied, dispositionChallenge, severityLow
	case outcome == trail.Asked: // the person's answer is not known
		return actionUnknown, dispositionChallenge, severityLow
	case outcome == trail.Approved:
		return actionAllowed, dispositionApproved, severityLow
	case outcome == trail.Unenforced:
		return actionObserved, dispositionDetected, severityMedium
	case outcome == trail.Undecided && d.Told() == policy.Deny:
		return actionDenied, dispositionError, severityMedium
	case outcome == trail.Undecided:
		return actionObserved, dispositionError, severityMedium
	case outcome == trail.Late:
		return actionObserved, dispositionNoAction, severityInformational
	case d.Answer.Rewrote || d.IsOlder() && d.Decided.Delta != nil:
		return actionModified, dispositionCorrected, severityLow
	case len(d.Decided.Waived) > 0:
		return actionAllowed, dispositionAllowed, severityLow
	case len(d.ShadowHooks()) > 0:
		return actionObserved, dispositionDetected, severityLow
	case outcome == trail.Allowed:
		return actionAllowed, dispositionAllowed, severityInformational
	}
	return actionObserved, dispositionLogged, severityInformational
}

package trail

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/celgate/celgate/eval"
	"github.com/celgate/celgate/internal/audit"
	"github.com/celgate/celgate/internal/compiled"
	"github.com/celgate/celgate/internal/encoding/jsonval"
	"github.com/celgate/celgate/policy"
)

// A Decision is one record, of this release or an older one, and what it meant for the call.
type Decision struct {
	audit.Record

	Decided eval.Result // the record's Result
	Outcome Outcome
}

// An Outcome joins what the policy decided with what the host was told.
type Outcome string

// The outcomes. Their names are public formats.
const (
	Denied     Outcome = "denied"
	Held       Outcome = "held" // an ask became a refusal, because the host cannot ask
	Asked      Outcome = "asked"
	Approved   Outcome = "approved"   // `celgate approve` lifted an ask
	Unenforced Outcome = "unenforced" // the host could not carry a deny or an ask
	Undecided  Outcome = "undecided"  // the hooks gave no decision, or none in time
	Allowed    Outcome = "allowed"
	Passed     Outcome = "passed" // no hook had an opinion
	Late       Outcome = "late"   // nobody was told; the call's timeout has a record of its own
)

func parse(line []byte) (*Decision, error) {
	record, err := audit.Parse(line)
	if err != nil {
		return nil, explain(line, err)
	}
	d := &Decision{Record: record}
	d.Time = d.Time.UTC()
	if d.Decided, err = resultOf(record.Result); err != nil {
		return nil, fmt.Errorf("the record's result is malformed: %w", err)
	}
	switch {
	case !isValid(d.Decided.Decision) || !isValid(d.Told()):
		return nil, errors.New("the record has no valid decision")
	case d.Time.IsZero():
		return nil, errors.New("the record has no time")
	}
	d.Outcome = d.outcome()
	return d, nil
}

// explain rewords the error for a line that is JSON, but not a record. It may be an event, or part of a transcript.
func explain(line []byte, err error) error {
	var keys map[string]any
	if jsonval.Unmarshal(line, &keys) == nil && keys["result"] == nil && keys["version"] == nil {
		return errors.New("not a record of a decision log")
	}
	if wrong, ok := errors.AsType[*json.SemanticError](err); ok && wrong.JSONPointer != "" {
		return fmt.Errorf("%s is not as celgate writes it", wrong.JSONPointer)
	}
	return err
}

func resultOf(fields map[string]any) (result eval.Result, err error) {
	if decision, ok := fields["decision"].(string); ok && len(fields) == 1 { // as in most records
		return eval.Result{Decision: policy.Decision(decision)}, nil
	}
	data, err := jsonval.Marshal(fields)
	if err == nil {
		err = jsonval.Unmarshal(data, &result)
	}
	return result, err
}

func isValid(d policy.Decision) bool { return d == policy.Continue || d == policy.Allow || Stops(d) }

// Stops reports whether a decision keeps a call from going ahead by itself.
func Stops(d policy.Decision) bool { return d == policy.Deny || d == policy.Ask }

// Told returns what the host was told. An older record has only what the policy decided.
func (d *Decision) Told() policy.Decision { return cmp.Or(d.Answer.Decision, d.Decided.Decision) }

// IsOlder reports whether the record is of a release that named no user, machine, layers or answer.
func (d *Decision) IsOlder() bool { return d.Answer == audit.Answer{} }

func (d *Decision) outcome() Outcome {
	switch told := d.Told(); {
	case d.Answer.Late:
		return Late
	case d.Refused != "":
		return Undecided
	case told == policy.Deny && d.Decided.Decision == policy.Ask:
		return Held
	case told == policy.Deny:
		return Denied
	case told == policy.Ask:
		return Asked
	case Stops(d.Decided.Decision):
		return Unenforced
	case d.Decided.Approved != nil:
		return Approved
	case told == policy.Allow:
		return Allowed
	}
	return Passed
}

// Hooks names the hooks behind the outcome: all that asked, or else the one that decided.
func (d *Decision) Hooks() (names []string) {
	switch result := d.Decided; {
	case result.Approved != nil:
		names = slices.Clone(result.Approved.Hooks)
	case result.Decision == policy.Ask && len(result.Asks) > 0:
		for _, ask := range result.Asks {
			names = append(names, ask.Hook)
		}
	case result.Hook != "" && (Stops(result.Decision) || !Stops(d.Told())): // an allow is not why a call was stopped
		names = []string{result.Hook}
	}
	return distinct(names)
}

// ShadowHooks names the hooks in shadow mode that would have stopped the call.
func (d *Decision) ShadowHooks() (names []string) {
	for _, step := range d.Decided.Shadow {
		if Stops(step.Decision) {
			names = append(names, step.Hook)
		}
	}
	return distinct(names)
}

// FailedHooks names the hooks that failed.
func (d *Decision) FailedHooks() (names []string) {
	for _, failure := range d.Decided.Errors {
		if failure.Hook != "" {
			names = append(names, failure.Hook)
		}
	}
	return distinct(names)
}

// WaivedHooks names the hooks that an exception waived or softened.
func (d *Decision) WaivedHooks() (names []string) {
	for _, waiver := range d.Decided.Waived {
		names = append(names, waiver.Hook)
	}
	return distinct(names)
}

// distinct drops repeats, since two layers may hold a hook of one name.
func distinct(names []string) []string {
	slices.Sort(names)
	return slices.Compact(names)
}

// Caller returns the user and machine that the agent ran as and on: what it said of itself, as it may to
// a server, or else those of the process that decided. Either is empty if it is not known.
func (d *Decision) Caller() (user, machine string) {
	if said := d.Event.Machine; said != nil {
		return said.User, said.Hostname
	}
	return d.User, d.Machine
}

// Delivered returns the layer that says which policy the machine has: the highest with a bundle, or else
// the highest. A project's layer never counts, and the default layer only if there is no other.
func (d *Decision) Delivered() (chosen compiled.Version) {
	for _, name := range []string{compiled.SystemLayer, compiled.NamedSources, compiled.UserLayer, compiled.DefaultLayer} {
		for _, layer := range d.Layers {
			if layer.Name == name && (chosen.Name == "" || chosen.Bundle == nil && layer.Bundle != nil) {
				chosen = layer
			}
		}
	}
	return chosen
}

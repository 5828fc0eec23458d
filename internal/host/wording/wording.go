// Package wording has what a model is told of a decision, whatever protocol carries it there.
package wording

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/celgate/celgate/eval"
	"github.com/celgate/celgate/internal/encoding/jsonval"
	"github.com/celgate/celgate/internal/facts/secrets"
	"github.com/celgate/celgate/policy"
)

// Withheld stands in place of an output.
const Withheld = "[output withheld by policy]"

// InputIsNoObject is the reason for refusing a call whose rewrite no tool could take.
const InputIsNoObject = "A policy rewrote this call's input into something that is not an object."

// Reason returns why a result denies, or all that it asks. It is never empty.
func Reason(r *eval.Result) string {
	reason := r.Reason
	if r.Decision == policy.Ask && len(r.Asks) > 1 {
		for _, q := range r.Asks[1:] {
			reason += "\n" + q.Reason
		}
	}
	if strings.TrimSpace(reason) == "" {
		return fmt.Sprintf("hook %q answered %s", r.Hook, r.Decision)
	}
	return reason
}

// Context returns all that a result adds to what the model sees.
func Context(r *eval.Result) string { return strings.Join(r.Context, "\n\n") }

// Signature says who refused, if a hook did. Hosts show a bare reason as if the hook had malfunctioned.
func Signature(r *eval.Result) string {
	switch {
	case r.Hook == "":
		return ""
	case r.Code != 0:
		return fmt.Sprintf(" [celgate policy: hook %s, code %d]", r.Hook, r.Code)
	}
	return fmt.Sprintf(" [celgate policy: hook %s]", r.Hook)
}

// Advice says what to do about an ask that has become a deny. The gate may have offered a way, or else "".
func Advice(offered string) string {
	return cmp.Or(offered, "Tell the user, who can do it or change the policy.")
}

// Unchecked is the reason for a refusal that no hook decided.
func Unchecked(cause string) string {
	return "celgate refused this because it could not check it: " + Clip(Masked(cause))
}

// WithoutOutput makes the reason for withholding an output safe for the model. A
// failure's message may quote the output, so only standard error gets that.
func WithoutOutput(reason string, r *eval.Result) string {
	if i := slices.IndexFunc(r.Errors, func(f eval.Failure) bool { return f.Hook == r.Hook }); i >= 0 && r.Hook != "" {
		return fmt.Sprintf("This output is withheld, because hook %q failed (%s).", r.Hook, r.Errors[i].Kind)
	}
	return Masked(reason)
}

// Masked hides the secrets of built-in formats.
func Masked(text string) string { return jsonval.Text(secrets.Redact(text)) }

// Clip keeps a long list of faults from filling the model's context.
func Clip(text string) string { return ClipTo(text, 4000) }

// ClipTo cuts text that has more than limit bytes.
func ClipTo(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit], "") + "..."
}

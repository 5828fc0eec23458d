package host

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/celgate/celgate/eval"
	"github.com/celgate/celgate/internal/encoding/jsonval"
	"github.com/celgate/celgate/internal/facts/secrets"
	"github.com/celgate/celgate/internal/text/term"
)

// hideOutput keeps an output from coming back in the text beside it. A hook that
// ran before the redaction or the deny saw the original, and may quote it.
func (v *verdict) hideOutput(r *eval.Result) {
	if v.denies() {
		v.reason, v.context = withoutOutput(v.reason, r), ""
	} else {
		v.context = masked(v.context)
	}
}

// withoutOutput makes the reason for withholding an output safe for the model. A
// failure's message may quote the output, so only standard error gets that.
func withoutOutput(reason string, r *eval.Result) string {
	if i := slices.IndexFunc(r.Errors, func(f eval.Failure) bool { return f.Hook == r.Hook }); i >= 0 && r.Hook != "" {
		return fmt.Sprintf("This output is withheld, because hook %q failed (%s).", r.Hook, r.Errors[i].Kind)
	}
	return masked(reason)
}

func masked(text string) string { return jsonval.Text(secrets.Redact(text)) }

// notice is text for standard error. Its prefix also keeps Gemini from reading it as JSON.
func notice(text string) string {
	return "celgate: " + term.SafeLines(cmp.Or(strings.TrimSuffix(clip(masked(text)), "\n"), "failed")) + "\n"
}

// clip keeps a long list of faults from filling the model's context.
func clip(text string) string { return clipTo(text, 4000) }

func clipTo(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit], "") + "..."
}

package host

import (
	"cmp"
	"strings"

	"github.com/celgate/celgate/eval"
	"github.com/celgate/celgate/internal/host/wording"
	"github.com/celgate/celgate/internal/text/term"
)

// hideOutput keeps an output from coming back in the text beside it. A hook that
// ran before the redaction or the deny saw the original, and may quote it.
func (v *verdict) hideOutput(r *eval.Result) {
	if v.denies() {
		v.reason, v.context = wording.WithoutOutput(v.reason, r), ""
	} else {
		v.context = wording.Masked(v.context)
	}
}

// notice is text for standard error. Its prefix also keeps Gemini from reading it as JSON.
func notice(text string) string {
	return "celgate: " + term.SafeLines(cmp.Or(strings.TrimSuffix(wording.Clip(wording.Masked(text)), "\n"), "failed")) + "\n"
}

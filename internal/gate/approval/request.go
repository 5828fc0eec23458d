// Package approval lets a person approve, in a terminal of their own, a call that their agent could not ask them about.
//
// A refused call waits in a [Store] as a [Request]. A grant is bound to the request that
// the person saw, and is used once. The package knows no host and no protocol.
package approval

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/celgate/celgate/internal/encoding/jsonval"
)

// A Request is all that a person is shown, and all that their grant is bound to.
type Request struct {
	Call Call  `json:"call"`
	Asks []Ask `json:"asks"`
}

// A Call is what makes two events the same call.
type Call struct {
	Event   string `json:"event"`
	Host    string `json:"host,omitzero"`
	Session string `json:"session_id,omitzero"`
	Project string `json:"project,omitzero"`
	Cwd     string `json:"cwd,omitzero"`
	Tool    string `json:"tool,omitzero"`
	Server  string `json:"mcp_server,omitzero"`

	// Payload has the input, the output or error, or the prompt.
	Payload map[string]any `json:"payload"`

	Scripts []Script `json:"scripts,omitzero"`
}

// A Script is a file that a call would run.
type Script struct {
	Path     string `json:"path"`
	Revision string `json:"revision"`      // changes with the file
	Text     string `json:"text,omitzero"` // if the agent could have just written it
}

// An Ask is one hook's question.
type Ask struct {
	Hook   string `json:"hook"`
	Source string `json:"source,omitzero"`
	Layer  string `json:"layer,omitzero"`
	Reason string `json:"reason"`
}

// builtin/self knows an id by this form, whatever program it is given to.
const (
	idPrefix = "cg"
	idDigits = 10
)

// ID names a request by its content, so that a stored one cannot be changed under its name.
func (r Request) ID() string { return idPrefix + digest(r)[:idDigits] }

func isID(text string) bool {
	digits, found := strings.CutPrefix(text, idPrefix)
	return found && len(digits) == idDigits && strings.Trim(digits, "0123456789abcdef") == ""
}

func digest[T Request | Call](value T) string {
	return fmt.Sprintf("%x", sha256.Sum256([]byte(jsonval.Text(value))))
}

// uncovered returns the asks that come from other hooks than the request's. A reason may be worded anew, say with a count.
func (r Request) uncovered(asks []Ask) []Ask {
	return slices.DeleteFunc(slices.Clone(asks), func(ask Ask) bool {
		return slices.ContainsFunc(r.Asks, func(own Ask) bool {
			own.Reason = ask.Reason
			return own == ask
		})
	})
}

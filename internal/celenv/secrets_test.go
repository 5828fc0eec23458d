package celenv

import (
	"errors"
	"strings"
	"testing"

	"github.com/celgate/celgate/internal/facts"
	"github.com/celgate/celgate/internal/facts/secrets"
)

func TestOwnFormatsAreCharged(t *testing.T) {
	pattern, err := secrets.NewPattern("own", `corp_\d{4}`)
	if err != nil {
		t.Fatal(err)
	}
	u := unitOf(t, nil, nil)
	u.budget, u.View.Config = smallBudget, &facts.Config{Secrets: []*secrets.Pattern{pattern}}
	filler := strings.Repeat(" ", 3*smallBudget)
	for _, call := range []string{"secrets(input.text)", "redact(input.text)"} {
		p, _ := compileIn(u, call)
		// The regex reads only a text that holds its fixed part.
		for text, want := range map[string]error{filler: nil, filler + "corp_": ErrBudget} {
			if _, err := valueOf(p, scopeOn(map[string]any{"text": text})); !errors.Is(err, want) {
				t.Errorf("%s of %d bytes: got %v, want %v", call, len(text), err, want)
			}
		}
	}
}

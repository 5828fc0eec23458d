package audit

import (
	"context"

	"github.com/celgate/celgate/policy"
)

// An Answer is what the caller was really told. It differs from the result where a host
// cannot carry that: an ask becomes a deny on Codex, and an allow becomes silence on Gemini.
type Answer struct {
	Decision policy.Decision `json:"decision,omitzero"` // empty only if Late
	Rewrote  bool            `json:"rewrote,omitzero"`  // it carried a new input, prompt or output

	// Late means that the caller was told nothing of this result. The call had
	// been refused for taking too long, and that refusal has a record of its own.
	Late bool `json:"late,omitzero"`
}

type answererKey struct{}

// WithAnswerer returns a context for a fire whose caller will not get the result as it is.
// The function says what the caller gets instead. It is called only if there is a log.
// R is the engine's result, which this package cannot import.
func WithAnswerer[R any](ctx context.Context, answer func(*R) Answer) context.Context {
	return context.WithValue(ctx, answererKey{}, answer)
}

// AnswerTo returns what the context's answerer makes of a result, or else plain.
func AnswerTo[R any](ctx context.Context, result *R, plain Answer) Answer {
	if answer, ok := ctx.Value(answererKey{}).(func(*R) Answer); ok {
		return answer(result)
	}
	return plain
}

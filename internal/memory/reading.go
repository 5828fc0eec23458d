package memory

import "context"

// A Question is what an expression asks of memory.
type Question struct {
	Name   string `json:"name"`
	Key    string `json:"key,omitzero"` // its hash; empty for marks with any key or none
	Layer  string `json:"layer,omitzero"`
	Shadow bool   `json:"shadow,omitzero"` // it is about the marks of shadow hooks
}

// A Reading is a question with the answer that a decision got.
type Reading struct {
	Question
	Scope string `json:"scope"` // the kind
	Count int64  `json:"count"`
	Error string `json:"error,omitzero"`
}

// A Use is all that came to one decision from its store. With it, the decision can be made again.
type Use struct {
	Read []Reading `json:"read,omitzero"`

	// Unstored has the marks that could not be remembered or forgotten, each with its error.
	Unstored []Reading `json:"unstored,omitzero"`
}

type (
	recordedKey struct{}
	observerKey struct{}
)

// WithRecorded returns a context under which a fire gets the answers that an earlier one got.
// Whatever the record lacks comes from the store.
func WithRecorded(ctx context.Context, use Use) context.Context {
	return context.WithValue(ctx, recordedKey{}, use)
}

// Recorded returns what [WithRecorded] was given.
func Recorded(ctx context.Context) Use {
	use, _ := ctx.Value(recordedKey{}).(Use)
	return use
}

// WithObserver returns a context under which a fire leaves its use of memory in use.
func WithObserver(ctx context.Context, use *Use) context.Context {
	return context.WithValue(ctx, observerKey{}, use)
}

// Observe tells the context's observer, if it has one.
func Observe(ctx context.Context, use Use) {
	if observer, ok := ctx.Value(observerKey{}).(*Use); ok {
		*observer = use
	}
}

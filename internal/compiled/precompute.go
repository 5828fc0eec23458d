package compiled

import (
	"github.com/celgate/celgate/internal/precomputed"
	"github.com/celgate/celgate/policy"
)

// Precompute adds to the records each part of p that compiles without a fault or a warning,
// for compile.Lazy to restore. Package compile sets it, and so need export nothing for it.
var Precompute func(precomputed.Records, *policy.Policy) error

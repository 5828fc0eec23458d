package celenv

import (
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"

	"github.com/celgate/celgate/internal/facts/secrets"
)

// withOwnFormats returns what runs secrets or redact in a layer that adds formats. It returns nil
// for any other call. The formats are charged as regexes are, on top of the call's usual price.
func withOwnFormats(function string, view *View) implementation {
	if function != "secrets" && function != "redact" || view == nil || view.Config == nil || len(view.Config.Secrets) == 0 {
		return nil
	}
	return func(s *Scope, args []ref.Val) ref.Val {
		value, err := toJSON(args[0])
		if err != nil {
			return types.WrapErr(err)
		}
		scanner := secrets.Scanner{Patterns: view.Config.Secrets, Spend: func(steps int) { s.spend(1 + int64(steps)/regexBytesPerUnit) }}
		if function == "secrets" {
			return types.NewStringList(types.DefaultTypeAdapter, scanner.Find(value))
		}
		return types.DefaultTypeAdapter.NativeToValue(scanner.Redact(value))
	}
}

package compile

import (
	"fmt"
	"maps"
	"slices"

	"github.com/celgate/celgate/internal/celenv"
	"github.com/celgate/celgate/internal/facts/secrets"
	"github.com/celgate/celgate/policy"
)

// declareSecrets compiles the formats of credentials that a file adds. An untrusted file adds none.
func (c *compiler) declareSecrets(file *policy.File, at place) (formats []*secrets.Pattern) {
	if file.Untrusted {
		return nil
	}
	for _, kind := range slices.Sorted(maps.Keys(file.Secrets)) {
		at.owner = fmt.Sprintf("secret %q", kind)
		format, err := secrets.NewPattern(kind, file.Secrets[kind])
		if err == nil {
			formats = append(formats, format)
		} else if _, fault := celenv.CompileRegex(file.Secrets[kind]); fault != nil {
			c.fault(at.field("secrets", kind), fault.Message, "")
		} else {
			c.fault(at.field("secrets", kind), err.Error(), "write it like corp-token: 'corp_[A-Za-z0-9]{32}'")
		}
	}
	return formats
}

package audit

import (
	"github.com/celgate/celgate/internal/facts/secrets"
	"github.com/celgate/celgate/policy"
)

// scannerOf knows the formats of credentials that any layer of p adds, since all layers share a record.
// It leaves out those of untrusted files, which could mask all that a record says, and those that do not compile.
func scannerOf(p *policy.Policy) (s secrets.Scanner) {
	seen := map[[2]string]bool{}
	for _, file := range p.Files {
		for _, kind := range sortedKeys(file.Secrets) {
			key := [2]string{kind, file.Secrets[kind]}
			if file.Untrusted || seen[key] {
				continue
			}
			seen[key] = true
			if pattern, err := secrets.NewPattern(kind, file.Secrets[kind]); err == nil {
				s.Patterns = append(s.Patterns, pattern)
			}
		}
	}
	return s
}

package host

import (
	"slices"

	"github.com/celgate/celgate/policy"
)

// told reads back what an answer tells its host, which may be less than the verdict that it
// was written from. Wanted is that verdict's decision.
func (a *answer) told(wanted policy.Decision) (decision policy.Decision, rewrites bool) {
	if a == nil {
		return policy.Continue, false
	}
	var s specific
	if a.Specific != nil {
		s = *a.Specific
	}
	words := []policy.Decision{policy.Decision(a.Decision), s.PermissionDecision, a.PermissionDecision, a.Behavior}
	rewrites = s.UpdatedInput != nil || s.ToolInput != nil || s.UpdatedPrompt != "" || s.UpdatedToolOutput != nil ||
		a.UpdatedInput != nil || a.UpdatedOutput != nil || a.ModifiedArgs != nil || a.ModifiedPrompt != "" || a.ModifiedResult != nil
	if s.Decision != nil {
		words, rewrites = append(words, s.Decision.Behavior), rewrites || s.Decision.UpdatedInput != nil
	}
	if a.Permission != policy.Allow { // which is Cursor's word for "no opinion"
		words = append(words, a.Permission)
	}

	stops := a.Continue != nil && !*a.Continue || a.Followup != "" || a.withhold != ""
	replacesDenied := rewrites && wanted == policy.Deny // a placeholder stands for the output
	switch {
	case stops, replacesDenied, slices.Contains(words, policy.Deny), slices.Contains(words, "block"):
		return policy.Deny, false
	case slices.Contains(words, policy.Ask):
		return policy.Ask, rewrites
	case slices.Contains(words, policy.Allow) && wanted == policy.Allow: // Codex needs the word for any rewrite
		return policy.Allow, rewrites
	}
	return policy.Continue, rewrites
}

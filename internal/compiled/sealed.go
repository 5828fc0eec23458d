package compiled

// Sealed carries a Policy through the public API without showing it.
// compile.Set is defined as this type.
type Sealed struct{ policy *Policy }

// Seal wraps a policy.
func Seal(p *Policy) *Sealed { return &Sealed{p} }

// Open returns the policy inside a compile.Set, or nil if the set is nil or zero.
// It is generic only because this package cannot import compile.
func Open[Set ~struct{ policy *Policy }](set *Set) *Policy {
	if set == nil {
		return nil
	}
	return Sealed(*set).policy
}

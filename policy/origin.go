package policy

// An Origin is where a value was written. It has the shape of the native
// format, whatever format the file was in. The zero Origin is nowhere.
type Origin struct{}

// Field returns the origin of a part of the value, by a path of keys and list
// indexes, or the nearest enclosing origin if that part was not written.
func (o Origin) Field(_ ...string) Origin { return o }

// Diagnostic returns a diagnostic, still without a message, that points at the
// character with the given index in a string value. A negative index points at
// the value as a whole.
func (o Origin) Diagnostic(_ int) Diagnostic { return Diagnostic{} }
